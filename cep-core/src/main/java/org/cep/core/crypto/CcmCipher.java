package org.cep.core.crypto;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.modes.CCMBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** AES-256-CCM, which the JDK lacks: Bouncy Castle's mode over the JDK's AES, which uses the processor's instructions. */
final class CcmCipher implements FrameCipher {
    private final Nonces nonces = new Nonces();
    private final CCMBlockCipher ccm;
    private final AEADParameters parameters;

    CcmCipher(Secret secret) {
        byte[] key = Lengths.trafficKey(secret);
        // The class has processPacket, which spares copying the body into a buffer.
        ccm = (CCMBlockCipher) CCMBlockCipher.newInstance(new JdkAes(key));
        parameters = new AEADParameters(new KeyParameter(key), TAG_LENGTH * Byte.SIZE, nonces.current()) {
            @Override
            public byte[] getNonce() {
                return nonces.current();
            }
        };
    }

    @Override
    public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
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

    /** AES forwards, which is all that CCM uses, under one key that is expanded once. */
    private static final class JdkAes implements BlockCipher {
        private static final int BLOCK_LENGTH = 16;

        private final Cipher aes;

        JdkAes(byte[] key) {
            try {
                aes = Cipher.getInstance("AES/ECB/NoPadding", JdkCipher.PROVIDER);
                aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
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
                return aes.update(in, inOffset, BLOCK_LENGTH, out, outOffset);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public void reset() {}
    }
}
