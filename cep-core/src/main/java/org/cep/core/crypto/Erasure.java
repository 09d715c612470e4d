package org.cep.core.crypto;

/** Whether a key has been erased. What is left of it is known to everyone, so nothing may run on that. */
final class Erasure {
    private volatile boolean done;

    /** Marks the key as erased, and returns whether it was not already. */
    public boolean begin() {
        boolean first = !done;
        done = true;
        return first;
    }

    public void requireKey() {
        if (done) {
            throw new IllegalStateException("the key has been erased");
        }
    }
}
