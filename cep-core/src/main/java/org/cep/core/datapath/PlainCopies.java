package org.cep.core.datapath;

import org.cep.core.frame.Frame;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.frame.QuickHash;
import org.cep.core.wire.Words;

/**
 * What became of the last few plain frames from peers. A twin is delivered exactly if its plain copy was not, and the
 * stage or the rules may change between the two.
 */
final class PlainCopies {
    static final int SIZE = 64;

    // A digest of each frame, with the lowest bit set if it was admitted. Zero is a free place.
    // The word after them counts the frames that were noted.
    private final Words fates;

    PlainCopies(Words fates) {
        this.fates = fates;
    }

    void note(Frame plain, boolean admitted) {
        fates.set(Math.floorMod(fates.getAndAdd(SIZE, 1), SIZE), digest(plain) | (admitted ? 1 : 0));
    }

    /** Whether this twin's plain copy was admitted, or {@code otherwise} if none was seen lately. */
    boolean wasAdmitted(Frame twin, boolean otherwise) {
        long digest = digest(twin);
        long next = fates.get(SIZE);
        for (int age = 1; age <= SIZE; age++) {
            int at = Math.floorMod(next - age, SIZE);
            long fate = fates.get(at);
            if ((fate & ~1L) == digest) {
                fates.set(at, 0);
                return fate != digest;
            }
        }
        return otherwise;
    }

    /** Leaves out the tags and a PRP trailer, which switches and RedBoxes change. A collision made on purpose can only lose or
     * repeat an authentic frame.
     */
    private static long digest(Frame frame) {
        int end = frame.length() - (PrpTrailer.read(frame) == Frame.ABSENT ? 0 : PrpTrailer.LENGTH);
        return (QuickHash.of(
                                QuickHash.mix(frame.destination(), QuickHash.mix(0, frame.source())),
                                frame.bytes(),
                                frame.typeOffset(),
                                end)
                        | 2)
                & ~1L;
    }
}
