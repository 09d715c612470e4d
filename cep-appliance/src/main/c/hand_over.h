/* Keeps a flow in order across the two paths: while the process has a frame with the same addresses, it gets this one
 * too, and gives it back when its turn has come. HandOver.java has the other side. */
#pragma once

#include "envelope.h"

/* As long as a frame may wait for a key. After this a flow goes on, whatever has become of the process. */
#define PENDING_PATIENCE (500 * MILLISECOND)

INLINE u64 addresses_hash(struct work *w) { return mix(mix(0, w->frame.source), w->frame.destination); }

INLINE u64 pending_slot(struct work *w) {
    u64 index = addresses_hash(w) >> 40;
    barrier_var(index);
    return index & (PENDING_SLOTS - 1);
}

INLINE typeof(&shared.from[0].pending[0]) pending(struct work *w) { return &direction(w)->pending[pending_slot(w)]; }

INLINE bool lately_needed_process(struct work *w) {
    return w->time - direction(w)->needed_at < PENDING_PATIENCE && !w->unattended &&
           w->time - pending(w)->needed_at < PENDING_PATIENCE;
}

INLINE bool would_overtake(struct work *w) {
    return lately_needed_process(w) && pending(w)->handed_over > direction(w)->finished[pending_slot(w)];
}

/* Whether the frame may go to the socket unjudged, and would pass none on the way. */
INLINE bool goes_straight_to_process(struct work *w) {
    return lately_needed_process(w) && pending(w)->coming_round <= 0 &&
           (pending(w)->kept_by_process == addresses_hash(w) || would_overtake(w));
}

/* `needed` says that only the process can deal with the frame. */
FUNCTION int note_hand_over(struct work *w, u32 needed) {
    REQUIRE(w);
    struct direction *from = direction(w);
    u64 slot = pending_slot(w);
    if (needed) {
        /* Frames that a full ring has lost are never finished with, and some that were written off still are. */
        u64 finished = from->finished[slot];
        bool expired = w->time - from->pending[slot].needed_at >= PENDING_PATIENCE;
        if (expired || from->pending[slot].handed_over < finished) {
            from->pending[slot].handed_over = finished;
        }
        if (expired) {
            from->pending[slot].coming_round = 0;
        }
        from->pending[slot].kept_by_process = addresses_hash(w);
        from->pending[slot].needed_at = from->needed_at = w->time;
    }
    __sync_fetch_and_add(&from->pending[slot].handed_over, 1);
    __sync_fetch_and_add(&from->handed_over, 1);
    return 0;
}
