package org.cep.core.crypto;

/** AES-256-GMAC: GCM with header and body as associated data, and nothing to encrypt. */
final class GmacCipher implements FrameCipher {
    private final JdkCipher gcm;

    GmacCipher(Secret key) {
        gcm = JdkCipher.gcm(key);
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        System.arraycopy(in, headerLength, out, outOffset, bodyLength);
        gcm.seal(nonce, in, headerLength + bodyLength, 0, out, outOffset + bodyLength);
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        if (!gcm.open(nonce, in, headerLength + bodyLength, 0, out, outOffset)) {
            return false;
        }
        System.arraycopy(in, headerLength, out, outOffset, bodyLength);
        return true;
    }
}
