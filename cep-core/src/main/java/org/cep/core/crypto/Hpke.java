package org.cep.core.crypto;

import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** An HPKE suite (RFC 9180) over any KEM. A sender or receiver is for one thread at a time. */
public record Hpke(Kem kem, Kdf kdf, Aead aead) {
    /** The product's suite. ChaCha20 takes constant time on every processor, as AES does not. */
    public static Hpke with(Kem kem) {
        return new Hpke(kem, Kdf.HKDF_SHA384, Aead.CHACHA20_POLY1305);
    }

    /** SetupBaseS (section 5.1.1). A malformed public key is a {@code Problem}. */
    public Sender sender(byte[] publicKey, byte[] info, SecureRandom random) {
        return sender(publicKey, info, null, random);
    }

    /** SetupPSKS (section 5.1.2), or SetupBaseS without a key. */
    public Sender sender(byte[] publicKey, byte[] info, @Nullable Psk psk, SecureRandom random) {
        Kem.Encapsulation encapsulation = kem.encapsulate(publicKey, random);
        return new Sender(encapsulation.enc(), new HpkeContext(this, encapsulation.sharedSecret(), info, psk, false));
    }

    /** SetupAuthPSKS (section 5.1.4), or SetupAuthS (5.1.3) without a key. The KEM must be an {@link AuthKem}. */
    public Sender authSender(
            byte[] publicKey, byte[] info, @Nullable Psk psk, Kem.PrivateKey own, SecureRandom random) {
        Kem.Encapsulation encapsulation = authKem().authEncapsulate(publicKey, own, random);
        return new Sender(encapsulation.enc(), new HpkeContext(this, encapsulation.sharedSecret(), info, psk, true));
    }

    /** SetupBaseR (section 5.1.1). A malformed {@code enc} is a {@code Problem}; a merely wrong one fails to open. */
    public Receiver receiver(Kem.PrivateKey key, byte[] enc, byte[] info) {
        return receiver(key, enc, info, null);
    }

    /** SetupPSKR (section 5.1.2), or SetupBaseR without a key. With another key than the sender's, nothing opens. */
    public Receiver receiver(Kem.PrivateKey key, byte[] enc, byte[] info, @Nullable Psk psk) {
        return new Receiver(new HpkeContext(this, key.decapsulate(enc), info, psk, false));
    }

    /** SetupAuthPSKR (section 5.1.4), or SetupAuthR (5.1.3) without a key. */
    public Receiver authReceiver(Kem.PrivateKey key, byte[] enc, byte[] info, @Nullable Psk psk, byte[] senderKey) {
        return new Receiver(new HpkeContext(this, authKem().authDecapsulate(key, enc, senderKey), info, psk, true));
    }

    private AuthKem authKem() {
        if (kem instanceof AuthKem able) {
            return able;
        }
        throw new IllegalStateException(kem.name() + " has no authenticated mode");
    }

    /** The end that seals. */
    public static final class Sender {
        private final byte[] enc;
        private final HpkeContext keys;

        private Sender(byte[] enc, HpkeContext keys) {
            this.enc = enc;
            this.keys = keys;
        }

        /** What the receiver needs to set up its end. */
        public byte[] enc() {
            return enc.clone();
        }

        public byte[] seal(byte[] aad, byte[] plaintext) {
            return keys.seal(aad, plaintext);
        }

        public Secret export(byte[] context, int length) {
            return keys.export(context, length);
        }

        /** Overwrites the key schedule, after which this end cannot be used. */
        public void erase() {
            keys.erase();
        }
    }

    /** The end that opens. */
    public static final class Receiver {
        private final HpkeContext keys;

        private Receiver(HpkeContext keys) {
            this.keys = keys;
        }

        /** Opens the next message in the order of sealing. Any other is a {@code Problem} and changes nothing. */
        public byte[] open(byte[] aad, byte[] ciphertext) {
            return keys.open(aad, ciphertext);
        }

        public Secret export(byte[] context, int length) {
            return keys.export(context, length);
        }

        /** Overwrites the key schedule, after which this end cannot be used. */
        public void erase() {
            keys.erase();
        }
    }
}
