package org.cep.core.envelope;

import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Joins authentic pieces. It holds at most {@link #SLOTS} frames, and none for longer than {@link #PATIENCE_NANOS}. */
final class Reassembly {
    static final int SLOTS = 64;
    static final int SLOTS_PER_KEY = 8;
    static final long PATIENCE_NANOS = 250_000_000;

    private final LongConsumer abandoned;
    private final Slot[] slots = new Slot[SLOTS];
    private int busy;
    private int joinedLength;

    /** One frame's pieces, stored in the order of their arrival. */
    private static final class Slot {
        final int[] offsets = new int[Envelope.MAX_PIECES];
        final int[] lengths = new int[Envelope.MAX_PIECES];
        final byte[] store = new byte[Sealer.BUFFER];

        @Nullable
        OpeningKey key;

        long source;
        long counter;
        boolean sharedTags;
        long startedNanos;
        int count;
        int arrived;
        int stored;
    }

    Reassembly(LongConsumer abandoned) {
        this.abandoned = abandoned;
        Arrays.setAll(slots, _ -> new Slot());
    }

    /** Takes a piece from {@code body}. The last one yields {@code OPENED}, with all of them joined in {@code body}. */
    Verdict add(Envelope piece, OpeningKey key, byte[] body, long nowNanos) {
        expire(nowNanos);
        Slot slot = slotFor(piece, key, nowNanos);
        if (slot == null) {
            return Drop.INCOMPLETE;
        }
        int index = piece.pieceIndex();
        if ((slot.arrived & 1 << index) != 0) {
            return Drop.REPLAY;
        }
        if (piece.pieceCount() != slot.count || slot.stored + piece.bodyLength() > slot.store.length) {
            return Drop.MALFORMED;
        }
        slot.arrived |= 1 << index;
        slot.offsets[index] = slot.stored;
        slot.lengths[index] = piece.bodyLength();
        System.arraycopy(body, 0, slot.store, slot.stored, piece.bodyLength());
        slot.stored += piece.bodyLength();
        if (Integer.bitCount(slot.arrived) < slot.count) {
            return Passed.HELD;
        }
        joinedLength = 0;
        for (int i = 0; i < slot.count; i++) {
            System.arraycopy(slot.store, slot.offsets[i], body, joinedLength, slot.lengths[i]);
            joinedLength += slot.lengths[i];
        }
        release(slot);
        return Passed.OPENED;
    }

    int joinedLength() {
        return joinedLength;
    }

    void expire(long nowNanos) {
        for (int i = 0; busy > 0 && i < SLOTS; i++) {
            if (slots[i].key != null && nowNanos - slots[i].startedNanos > PATIENCE_NANOS) {
                abandon(slots[i]);
            }
        }
    }

    /** Under pressure a key's lowest counter gives way, so replayed pieces of old frames cannot displace a new one. */
    @SuppressWarnings("ReferenceEquality") // a key is its own identity
    private @Nullable Slot slotFor(Envelope piece, OpeningKey key, long nowNanos) {
        Slot free = null;
        Slot lowest = null;
        Slot oldest = slots[0];
        int taken = 0;
        for (Slot slot : slots) {
            if (slot.key == null) {
                free = free == null ? slot : free;
            } else if (slot.key == key && slot.sharedTags == piece.hasSharedTags()) {
                if (slot.counter == piece.counter()) {
                    return slot;
                }
                taken++;
                lowest = lowest == null || slot.counter < lowest.counter ? slot : lowest;
            } else if (slot.startedNanos - oldest.startedNanos < 0) {
                oldest = slot;
            }
        }
        if (free == null || taken >= SLOTS_PER_KEY) {
            if (lowest != null && lowest.counter > piece.counter()) {
                return null;
            }
            free = lowest == null ? oldest : lowest;
            abandon(free);
        }
        busy++;
        free.key = key;
        free.source = piece.frame().source();
        free.counter = piece.counter();
        free.sharedTags = piece.hasSharedTags();
        free.startedNanos = nowNanos;
        free.count = piece.pieceCount();
        free.arrived = 0;
        free.stored = 0;
        return free;
    }

    private void abandon(Slot slot) {
        release(slot);
        abandoned.accept(slot.source);
    }

    private void release(Slot slot) {
        slot.key = null;
        busy--;
    }
}
