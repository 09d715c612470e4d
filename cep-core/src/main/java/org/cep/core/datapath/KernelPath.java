package org.cep.core.datapath;

import org.cep.core.bypass.Side;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Words;

/**
 * What the data threads need of the path in the kernel. That sees every frame first, and hands over those that need a key
 * of ours, and any that would overtake one of them. Each key belongs to one path, so a frame that came here only to
 * wait its turn goes back.
 */
public interface KernelPath {
    /** The words that {@link #plainCopies} has. */
    int PLAIN_COPY_WORDS = PlainCopies.SIZE + 1;

    /** For a CEP whose frames all take this path. */
    static KernelPath none() {
        Words plainCopies = Words.ofLength(PLAIN_COPY_WORDS);
        return new KernelPath() {
            @Override
            public void finished(Side side, Frame frame) {}

            @Override
            public boolean giveBack(Side side, Frame frame, long waitedNanos) {
                return false;
            }

            @Override
            public boolean advance(PublisherRun run, long flow, long counter, boolean sharedTags, boolean eitherTags) {
                return true;
            }

            @Override
            public boolean isFirstPrpCopy(long source, int sequence, boolean sharedTags, long nowNanos) {
                return true;
            }

            @Override
            public Words plainCopies() {
                return plainCopies;
            }
        };
    }

    /** A frame that was handed over has met its fate, so those behind it need wait no longer. */
    void finished(Side side, Frame frame);

    /** Has the kernel deal with a frame, and count it, at once. Returns false if by its table the frame is ours. */
    boolean giveBack(Side side, Frame frame, long waitedNanos);

    /** As {@link PublisherRun#advance}, in the kernel's record of a publisher that has keys on both paths. */
    boolean advance(PublisherRun run, long flow, long counter, boolean sharedTags, boolean eitherTags);

    /** Likewise, as {@code DuplicateWindow.accept}. */
    boolean isFirstPrpCopy(long source, int sequence, boolean sharedTags, long nowNanos);

    /** Where both paths note plain frames, since a twin may take the other path. */
    Words plainCopies();
}
