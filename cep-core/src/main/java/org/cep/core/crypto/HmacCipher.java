package org.cep.core.crypto;

import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/**
 * HMAC-SHA256 over header and body, cut to 16 bytes. The nonce is no input, since the header holds the counter. The
 * JDK's own Mac allocates for every tag; Bouncy Castle's over the JDK's hash does not.
 */
final class HmacCipher implements FrameCipher {
    private final HMac mac = new HMac(new JdkDigest(Kdf.HKDF_SHA256));
    private final byte[] tag = new byte[Hashes.LENGTH];

    HmacCipher(Secret key) {
        mac.init(new KeyParameter(Lengths.trafficKey(key)));
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        computeTag(in, headerLength + bodyLength);
        System.arraycopy(in, headerLength, out, outOffset, bodyLength);
        System.arraycopy(tag, 0, out, outOffset + bodyLength, TAG_LENGTH);
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        int end = headerLength + bodyLength;
        computeTag(in, end);
        if (!org.bouncycastle.util.Arrays.constantTimeAreEqual(TAG_LENGTH, tag, 0, in, end)) {
            return false;
        }
        System.arraycopy(in, headerLength, out, outOffset, bodyLength);
        return true;
    }

    private void computeTag(byte[] in, int length) {
        mac.update(in, 0, length);
        mac.doFinal(tag, 0);
    }
}
