/* What keeps an authentic frame from being delivered twice, late or out of order: ReplayWindow, ClockOffset,
 * StreamOrder, PlainCopies and DuplicateWindow. */
#pragma once

#include "envelope.h"
#include "lookup.h"

#define WINDOW_SIZE ((WINDOW_WORDS - 1) * 64)
#define GENERATIONS 256
#define MAX_STREAMS 1024
#define PRP_MEMORY (400 * MILLISECOND)

INLINE struct publisher *find_publisher(struct work *w) {
    u64 id = w->publisher;
    return bpf_map_lookup_elem(&publishers, &id);
}

INLINE struct window *find_window(struct work *w) {
    struct pair key = {w->publisher, w->envelope.key_id & -GENERATIONS};
    struct windows *both = bpf_map_lookup_elem(&windows, &key);
    return !both ? 0 : w->envelope.shared_tags ? &both->of[1] : &both->of[0];
}

INLINE u64 *window_word(struct window *window, u64 block) {
    barrier_var(block);
    return &window->seen[block & (WINDOW_WORDS - 1)];
}

INLINE bool is_unseen(struct window *window, u64 counter) {
    return counter > window->newest || (counter >= window->floor && window->newest - counter < WINDOW_SIZE &&
                                        !(*window_word(window, counter >> 6) >> (counter & 63) & 1));
}

INLINE void mark_seen(struct window *window, u64 counter) {
    if (counter > window->newest) {
        u64 block = window->newest >> 6, entered = (counter >> 6) - block;
#pragma nounroll
        for (u64 i = 1; i <= WINDOW_WORDS && i <= entered; i++) {
            *window_word(window, block + i) = 0;
        }
        window->newest = counter;
    }
    *window_word(window, counter >> 6) |= 1ULL << (counter & 63);
}

/* Spares a replay the cost of its tags. It moves nothing. */
INLINE int is_fresh(struct work *w) {
    struct window *window = find_window(w);
    if (!window || w->envelope.counter > window->newest) {
        return window != 0;
    }
    struct publisher *publisher = find_publisher(w);
    REQUIRE(publisher);
    bpf_spin_lock(&publisher->lock);
    bool fresh = is_unseen(window, w->envelope.counter);
    bpf_spin_unlock(&publisher->lock);
    return fresh;
}

INLINE struct position *find_position(struct work *w, bool shared_tags) {
    struct pair key = {w->publisher, w->flow ^ shared_tags};
    return bpf_map_lookup_elem(&positions, &key);
}

/* Gives the frame's stream a position of its own, if it has none and there is room. */
FUNCTION int add_position(struct work *w) {
    REQUIRE(w);
    struct publisher *publisher = find_publisher(w);
    REQUIRE(publisher);
    u32 *streams = w->envelope.shared_tags ? &publisher->streams[1] : &publisher->streams[0];
    struct pair key = {w->publisher, w->flow ^ w->envelope.shared_tags};
    struct position start = {0};
    if (*streams < MAX_STREAMS && bpf_map_update_elem(&positions, &key, &start, BPF_NOEXIST) == 0) {
        __sync_fetch_and_add(streams, 1);
    }
    return 0;
}

INLINE bool precedes(const struct position *position, u64 rank, u64 counter) {
    return rank > position->rank || (rank == position->rank && counter > position->counter);
}

INLINE bool is_stale(struct work *w, struct run *run) {
    u64 epoch = run->epoch;
    s64 told = run->told_lead, lead = run->seen_epoch == epoch && run->seen_lead > told ? run->seen_lead : told;
    s64 frame_lead = (s64)(w->envelope.stamp * MILLISECOND) - w->age_clock;
    if (lead - frame_lead - MILLISECOND > w->settings.max_delay) {
        return true;
    }
    if (!w->envelope.shared_tags && frame_lead > lead) {
        run->seen_lead = frame_lead;
        run->seen_epoch = epoch;
    }
    return false;
}

/* The one critical section, for a frame whose tags have verified. It moves the window and, if nothing else stands in
 * the frame's way, the clock's bound and the stream's position. Returns a reason, or NO_VERDICT. */
INLINE int accept(struct work *w, u32 deliverable) {
    bool shared_tags = w->envelope.shared_tags, ordered = deliverable && w->frame.is_stream;
    struct position *own = ordered ? find_position(w, shared_tags) : 0;
    if (ordered && !own) {
        add_position(w);
        own = find_position(w, shared_tags);
    }
    struct position *other = ordered && admits_shared_tags(w) ? find_position(w, !shared_tags) : 0;
    struct publisher *publisher = find_publisher(w);
    struct window *window = find_window(w);
    union cell *run = cell(w->key.run_cell), *uses = cell(w->key.use_cell);
    if (!publisher || !window || !run || !uses) {
        return NO_KEY;
    }
    own = own ? own : shared_tags ? &publisher->others[1] : &publisher->others[0];
    u64 counter = w->envelope.counter, rank = run->run.rank;
    int reason = REPLAY;

    bpf_spin_lock(&publisher->lock);
    if (is_unseen(window, counter)) {
        mark_seen(window, counter);
        uses->count++;
        reason = deliverable && is_stale(w, &run->run) ? STALE : NO_VERDICT;
    }
    if (reason == NO_VERDICT && ordered) {
        if (precedes(own, rank, counter) && (!other || precedes(other, rank, counter))) {
            *own = (struct position){rank, counter};
        } else {
            reason = OUT_OF_ORDER;
        }
    }
    bpf_spin_unlock(&publisher->lock);
    return reason;
}

INLINE u64 copy_digest(struct work *w) {
    u32 end = w->frame.end - (prp_trailer(w, payload(w)) == ABSENT ? 0 : PRP_TRAILER);
    return (quick_hash(w, mix(w->frame.destination, mix(0, w->frame.source)), w->frame.type_at, end) | 2) & ~1ULL;
}

INLINE u64 *plain_copy(u64 index) {
    barrier_var(index);
    return &shared.plain_copies[index & (PLAIN_COPIES - 1)];
}

FUNCTION int note_plain_copy(struct work *w, u32 admitted) {
    REQUIRE(w);
    *plain_copy(__sync_fetch_and_add(&shared.next_plain_copy, 1)) = copy_digest(w) | (admitted != 0);
    return 0;
}

/* Whether this twin's plain copy was admitted, or `otherwise` if none was seen lately. */
FUNCTION int was_copy_admitted(struct work *w, int otherwise) {
    REQUIRE(w);
    u64 digest = copy_digest(w), next = shared.next_plain_copy;
#pragma nounroll
    for (u64 age = 1; age <= PLAIN_COPIES; age++) {
        u64 *place = plain_copy(next - age), fate = *place;
        if ((fate & ~1ULL) == digest) {
            *place = 0;
            return (int)(fate & 1);
        }
    }
    return otherwise;
}

/* Notes the frame's PRP sequence number. Returns whether its copy from the other LAN came first. */
FUNCTION int is_second_prp_copy(struct work *w) {
    REQUIRE(w);
    s32 trailer = prp_trailer(w, payload(w));
    REQUIRE(trailer != ABSENT);
    /* No source has the group bit, which so keeps apart the frames that other subscribers could have made. */
    u64 key = (w->frame.source | (u64)w->envelope.shared_tags << 40) << 16 | trailer >> 4;
    s64 *delivered = bpf_map_lookup_elem(&prp_copies, &key);
    if (delivered && w->time - *delivered < PRP_MEMORY) {
        return 1;
    }
    s64 now = w->time;
    bpf_map_update_elem(&prp_copies, &key, &now, BPF_ANY);
    return 0;
}
