package org.cep.core.envelope;

import java.util.Arrays;
import org.cep.core.crypto.DigestPrf;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireWriter;

/**
 * Makes the tags that prove the publisher to one subscriber: 12 bits of slot, then 52 of a {@link DigestPrf}. The slot lets a
 * subscriber tell a frame that is not meant for it from a forgery, and gives a forger one guess for each frame.
 */
public final class SubscriberTag {
    public static final int LENGTH = 8;
    public static final int SLOTS = 1 << 12;

    /** A frame for more subscribers than this has a tag for each of this many groups instead. */
    public static final int GROUPS = 32;

    /** The most tags on one frame, which leaves room for a body at any MTU. */
    public static final int MAX_PER_FRAME = 128;

    private static final int SLOT_SHIFT = 52;

    private final long slot;
    private final DigestPrf prf;

    /** The key also depends on the generation, or a newcomer could test guesses at the frames that it cannot decrypt. */
    SubscriberTag(int slot, Secret tagKey, Secret generation) {
        this.slot = slot;
        WireWriter purpose = Label.TAG_GENERATION.begin();
        generation.lend(purpose::fixed);
        byte[] bytes = purpose.toArray();
        Secret key = tagKey.derive(bytes);
        prf = new DigestPrf(key);
        key.erase();

        purpose.erase();
        Arrays.fill(bytes, (byte) 0);
    }

    public int slot() {
        return (int) slot;
    }

    /** As {@link DigestPrf#startingState}. */
    public Secret startingState() {
        return prf.startingState();
    }

    long over(byte[] digest) {
        long value = BigEndian.i64(prf.of(digest), 0);
        return slot << SLOT_SHIFT | value >>> (Long.SIZE - SLOT_SHIFT);
    }

    boolean hasSlotOf(long tag) {
        return tag >>> SLOT_SHIFT == slot;
    }

    void erase() {
        prf.erase();
    }
}
