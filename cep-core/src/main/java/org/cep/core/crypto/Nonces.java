package org.cep.core.crypto;

/**
 * Lends nonces to a provider with no allocation. Providers keep the array that they were last given, and refuse to seal
 * under an equal one. So sealing alternates between two arrays and opening has a third, which keeps that check working.
 */
final class Nonces {
    private final byte[] opening = new byte[FrameCipher.NONCE_LENGTH];
    private byte[] kept = new byte[FrameCipher.NONCE_LENGTH];
    private byte[] spare = new byte[FrameCipher.NONCE_LENGTH];
    private byte[] current = opening;

    void toSeal(byte[] nonce) {
        lend(nonce, spare);
    }

    /** The provider took the nonce of {@link #toSeal} and now keeps its array. */
    void accepted() {
        spare = kept;
        kept = current;
    }

    void toOpen(byte[] nonce) {
        lend(nonce, opening);
    }

    byte[] current() {
        return current;
    }

    private void lend(byte[] nonce, byte[] array) {
        System.arraycopy(nonce, 0, array, 0, array.length);
        current = array;
    }
}
