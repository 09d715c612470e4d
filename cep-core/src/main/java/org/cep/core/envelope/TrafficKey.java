package org.cep.core.envelope;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Words;

/** A traffic key at its publisher or at a subscriber, with every secret and cipher that belongs to it. */
public sealed interface TrafficKey permits SealingKey, OpeningKey {
    /**
     * The low bits of an id count the key's generations. Each generation's secret follows from the one before, and not
     * the other way round, so a newcomer can be given a key without what it has already encrypted.
     */
    int GENERATIONS = 256;

    int id();

    FrameAlgorithm algorithm();

    /**
     * Gives the key to the kernel path, before any frame has used it. From then on no data thread does.
     *
     * @param frames where that path counts the key's frames
     */
    void moveToKernel(Words frames);

    boolean isInKernel();

    /** Erases the key. Only the data thread that used it may call, after its last frame. */
    void close();

    /** The id of a key's first generation, which stands for all of them. */
    static int baseId(int id) {
        return id & -GENERATIONS;
    }

    static int generation(int id) {
        return id & (GENERATIONS - 1);
    }
}
