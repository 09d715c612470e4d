/* Keeps a flow in order across the two paths: while the process has a frame with the same addresses, it gets this one
 * too, and gives it back when its turn has come. HandOver.java has the other side. */
#pragma once

#include "envelope.h"

/* As long as a frame may wait for a key. After this a flow goes on, whatever has become of the process. */
#define PENDING_PATIENCE (500 * MILLISECOND)

INLINE typeof(&shared.from[0].pending[0]) pending_slot(struct work *w) {
    u64 index = mix(mix(0, w->frame.source), w->frame.destination) >> 40;
    barrier_var(index);
    return &direction(w)->pending[index & (PENDING_SLOTS - 1)];
}

INLINE int would_overtake(struct work *w) {
    REQUIRE(w->time - direction(w)->needed_at < PENDING_PATIENCE && !w->unattended);
    typeof(pending_slot(w)) slot = pending_slot(w);
    return slot->frames > 0 && w->time - slot->needed_at < PENDING_PATIENCE;
}

/* `needed` says that only the process can deal with the frame. */
FUNCTION int note_hand_over(struct work *w, u32 needed) {
    REQUIRE(w);
    typeof(pending_slot(w)) slot = pending_slot(w);
    if (needed) {
        /* Frames that a full ring has lost are never finished with. */
        if (w->time - slot->needed_at >= PENDING_PATIENCE) {
            slot->frames = 0;
        }
        slot->needed_at = direction(w)->needed_at = w->time;
    }
    __sync_fetch_and_add(&slot->frames, 1);
    __sync_fetch_and_add(&direction(w)->handed_over, 1);
    return 0;
}
