package org.cep.core.wire;

import java.util.concurrent.atomic.AtomicLongArray;

/** Some 64-bit numbers that threads, and perhaps the kernel path, read and change atomically. */
public interface Words {
    long get(int index);

    void set(int index, long value);

    /** Returns the value from before. */
    long getAndAdd(int index, long amount);

    /** Zeros that only this process sees. */
    static Words ofLength(int length) {
        AtomicLongArray words = new AtomicLongArray(length);
        return new Words() {
            @Override
            public long get(int index) {
                return words.get(index);
            }

            @Override
            public void set(int index, long value) {
                words.setRelease(index, value);
            }

            @Override
            public long getAndAdd(int index, long amount) {
                return words.getAndAdd(index, amount);
            }
        };
    }
}
