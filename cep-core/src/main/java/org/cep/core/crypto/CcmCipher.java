package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.modes.CCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** AES-256-CCM, which the JDK lacks: Bouncy Castle's mode over the JDK's AES, which uses the processor's instructions. */
final class CcmCipher implements FrameCipher {
    private final Nonces nonces = new Nonces();
    private final Erasure erasure = new Erasure();
    private final JdkAes aes;
    private final CCMBlockCipher ccm;
    private final AEADParameters parameters;

    CcmCipher(Secret secret) {
        aes = new JdkAes(Lengths.trafficKey(secret));
        // The class has processPacket, which spares copying the body into a buffer.
        ccm = (CCMBlockCipher) CCMBlockCipher.newInstance(aes);
        // The mode only passes its key on to JdkAes, which has its own. So it gets none that would have to be erased.
        KeyParameter none = new KeyParameter(new byte[FrameAlgorithm.KEY_LENGTH]);
        parameters = new AEADParameters(none, TAG_LENGTH * Byte.SIZE, nonces.current()) {
            @Override
            public byte[] getNonce() {
                return nonces.current();
            }
        };
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        erasure.requireKey();
        try {
            nonces.toSeal(nonce);
            ccm.init(true, parameters);
            nonces.accepted();
            ccm.processAADBytes(in, 0, headerLength);
            ccm.processPacket(in, headerLength, bodyLength, out, outOffset);
        } catch (InvalidCipherTextException | IllegalArgumentException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
        erasure.requireKey();
        nonces.toOpen(nonce);
        ccm.init(false, parameters);
        ccm.processAADBytes(in, 0, headerLength);
        try {
            ccm.processPacket(in, headerLength, bodyLength + TAG_LENGTH, out, outOffset);
            return true;
        } catch (InvalidCipherTextException e) {
            return false;
        }
    }

    @Override
    public void erase() {
        erasure.begin();
        aes.key.secret().erase();
        aes.key.displaceIn(aes.cipher, null);
    }

    /** AES forwards, which is all that CCM uses, under one key that is expanded once. */
    private static final class JdkAes implements BlockCipher {
        private static final int BLOCK_LENGTH = 16;

        private final Cipher cipher;
        private final JdkKey key;

        JdkAes(Secret secret) {
            key = new JdkKey("AES", secret.copy());
            try {
                cipher = Cipher.getInstance("AES/ECB/NoPadding", JdkCipher.PROVIDER);
                cipher.init(Cipher.ENCRYPT_MODE, key);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void init(boolean forEncryption, CipherParameters sameKey) {}

        @Override
        public String getAlgorithmName() {
            return "AES";
        }

        @Override
        public int getBlockSize() {
            return BLOCK_LENGTH;
        }

        @Override
        public int processBlock(byte[] in, int inOffset, byte[] out, int outOffset) {
            try {
                return cipher.update(in, inOffset, BLOCK_LENGTH, out, outOffset);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void reset() {}
    }
}
