/* Joins authentic pieces (Reassembly). */
#pragma once

#include "envelope.h"

#define JOIN_SLOTS 64
#define JOIN_SLOTS_PER_KEY 8
#define JOIN_PATIENCE (250 * MILLISECOND)
#define JOIN_ROOM 9280
#define NO_SLOT JOIN_SLOTS

enum slot_state { FREE_SLOT, JOINING, JOINED };

struct join_slot {
    u64 publisher, source, counter;
    s64 started;
    u32 state, key_id, shared_tags, last, arrived, stored;
    struct span pieces[MAX_PIECES];
    u8 store[JOIN_ROOM + COPY_STEP];
};

struct joins {
    struct bpf_spin_lock lock; /* over every slot but a JOINED one, which is its finder's until that frees it */
    struct join_slot slots[JOIN_SLOTS];
};

MAP(joins, ARRAY, u32, struct joins, 1, 0);

INLINE struct joins *all_joins(void) {
    u32 only = 0;
    return bpf_map_lookup_elem(&joins, &only);
}

INLINE struct join_slot *join_slot(struct joins *all, u32 index) {
    u64 masked = index;
    barrier_var(masked);
    return &all->slots[masked & (JOIN_SLOTS - 1)];
}

INLINE void abandon(struct join_slot *slot) {
    slot->state = FREE_SLOT;
    shared.joining--;
    __sync_fetch_and_add(&shared.from[BUS].verdicts[INCOMPLETE].count, 1);
    shared.from[BUS].verdicts[INCOMPLETE].last_source = slot->source;
}

FUNCTION int expire_pieces(struct work *w) {
    struct joins *all = all_joins();
    REQUIRE(w && all && shared.joining);
    bpf_spin_lock(&all->lock);
#pragma nounroll
    for (u32 i = 0; i < JOIN_SLOTS; i++) {
        if (all->slots[i].state == JOINING && w->time - all->slots[i].started > JOIN_PATIENCE) {
            abandon(&all->slots[i]);
        }
    }
    bpf_spin_unlock(&all->lock);
    return 0;
}

/* Leaves the piece's slot, or NO_SLOT, in w->slots.same. Under pressure a key's lowest counter gives way. What is found
 * on the way is kept in the work area, where the verifier does not follow each combination. */
INLINE void choose_slot(struct work *w, struct joins *all) {
    volatile typeof(w->slots) *found = &w->slots;
    struct envelope *piece = &w->envelope;
    found->same = found->free = found->lowest = found->oldest = NO_SLOT;
    found->taken = 0;
#pragma nounroll
    for (u32 i = 0; i < JOIN_SLOTS; i++) {
        struct join_slot *slot = &all->slots[i];
        if (slot->state == FREE_SLOT) {
            found->free = i;
        } else if (slot->state == JOINED) {
            continue;
        } else if (slot->publisher != w->publisher || slot->key_id != piece->key_id ||
                   slot->shared_tags != piece->shared_tags) {
            if (found->oldest == NO_SLOT || slot->started < join_slot(all, found->oldest)->started) {
                found->oldest = i;
            }
        } else if (slot->counter == piece->counter) {
            found->same = i;
            return;
        } else if (found->taken++ == 0 || slot->counter < join_slot(all, found->lowest)->counter) {
            found->lowest = i;
        }
    }
    if (found->free == NO_SLOT || found->taken >= JOIN_SLOTS_PER_KEY) {
        found->free = found->taken ? found->lowest : found->oldest;
        if (found->free == NO_SLOT || (found->taken && join_slot(all, found->lowest)->counter > piece->counter)) {
            return;
        }
        abandon(join_slot(all, found->free));
    }
    found->same = found->free;
    shared.joining++;
    struct join_slot *slot = join_slot(all, found->same);
    slot->publisher = w->publisher, slot->source = w->frame.source, slot->counter = piece->counter;
    slot->key_id = piece->key_id, slot->shared_tags = piece->shared_tags, slot->last = piece->piece & 0xF;
    slot->started = w->time, slot->state = JOINING, slot->arrived = slot->stored = 0;
}

/* Copies in whole steps, so that no call is made while the lock is held. */
INLINE void copy_piece(struct work *w, u32 offset, struct join_slot *slot, struct span piece, bool into_slot) {
#pragma nounroll
    for (u32 done = 0; done < JOIN_ROOM && piece.start + (s32)done < piece.end; done += COPY_STEP) {
        u64 place = (u32)piece.start + done;
        barrier_var(place);
        if (place >= JOIN_ROOM) {
            break;
        }
        copy_step(into_slot ? slot->store + place : at(w, offset + done),
                  into_slot ? at(w, offset + done) : slot->store + place);
    }
}

INLINE int store_piece(struct work *w, struct joins *all, u32 body) {
    choose_slot(w, all);
    struct join_slot *slot = join_slot(all, *(volatile u32 *)&w->slots.same);
    u32 index = w->envelope.piece >> 4 & 0xF, length = w->envelope.body_length;
    if (*(volatile u32 *)&w->slots.same == NO_SLOT) {
        return INCOMPLETE;
    }
    if (slot->arrived >> index & 1) {
        return REPLAY;
    }
    if ((w->envelope.piece & 0xF) != slot->last || slot->stored + length > JOIN_ROOM) {
        return MALFORMED;
    }
    slot->arrived |= 1 << index;
    slot->pieces[index] = (struct span){(s32)slot->stored, (s32)(slot->stored + length)};
    copy_piece(w, body, slot, slot->pieces[index], true);
    slot->stored += length;
    if (slot->arrived != (2U << slot->last) - 1) {
        return HELD;
    }
    slot->state = JOINED;
    shared.joining--;
    return OPENED;
}

FUNCTION int add_piece(struct work *w, u32 body) {
    struct joins *all = all_joins();
    REQUIRE(w && all);
    bpf_spin_lock(&all->lock);
    int verdict = store_piece(w, all, body);
    bpf_spin_unlock(&all->lock);
    return verdict;
}

FUNCTION u32 append_piece(struct work *w, u32 to, u32 index) {
    struct joins *all = all_joins();
    REQUIRE(w && all);
    struct join_slot *slot = join_slot(all, w->slots.same);
    struct span piece = slot->pieces[index & 0xF];
    copy_piece(w, to, slot, piece, false);
    return to + piece.end - piece.start;
}

/* Takes the piece whose plain body is at `body`. The last one yields OPENED, with the whole body at OUTPUT. */
FUNCTION int join(struct work *w, u32 body) {
    struct joins *all = all_joins();
    REQUIRE(w && all);
    expire_pieces(w);
    int verdict = add_piece(w, body);
    if (verdict == OPENED) {
        u32 end = OUTPUT;
#pragma nounroll
        for (u32 index = 0; index < MAX_PIECES && index <= (w->envelope.piece & 0xF); index++) {
            end = append_piece(w, end, index);
        }
        w->envelope.body_length = end - OUTPUT;
        __sync_lock_test_and_set(&join_slot(all, w->slots.same)->state, FREE_SLOT);
    }
    return verdict;
}
