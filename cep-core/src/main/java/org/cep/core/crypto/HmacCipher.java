package org.cep.core.crypto;

import org.bouncycastle.util.Arrays;

/** HMAC-SHA256 over the header, cut to 16 bytes. The nonce is no input, since the header covers the counter. */
final class HmacCipher implements FrameCipher {
    private final Hmac mac;

    HmacCipher(Secret key) {
        mac = new Hmac(Lengths.trafficKey(key));
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        System.arraycopy(tag(in, headerLength, bodyLength), 0, out, outOffset, TAG_LENGTH);
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        return Arrays.constantTimeAreEqual(TAG_LENGTH, tag(in, headerLength, bodyLength), 0, in, headerLength);
    }

    @Override
    public void erase() {
        mac.erase();
    }

    private byte[] tag(byte[] in, int headerLength, int bodyLength) {
        if (bodyLength != 0) {
            throw new IllegalArgumentException("HMAC cannot encrypt a body");
        }
        return mac.update(in, headerLength).finish();
    }
}
