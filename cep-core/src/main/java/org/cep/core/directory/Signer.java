package org.cep.core.directory;

import java.security.SecureRandom;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** An identity with its private key. */
public final class Signer {
    private static final int VERSION = 1;

    private final Secret seed;
    private final SignatureScheme.SigningKey key;
    private final Identity identity;
    private final SecureRandom random;

    private Signer(SignatureScheme scheme, Secret seed, SecureRandom random) {
        this.seed = seed;
        this.key = scheme.signingKey(seed);
        this.identity = new Identity(scheme.name(), Bytes.of(key.publicKey()));
        this.random = random;
    }

    public static Signer generate(SignatureScheme scheme, SecureRandom random) {
        return new Signer(scheme, Secret.random(SignatureScheme.SEED_LENGTH, random), random);
    }

    public static Signer decode(Secret stored, Algorithms algorithms, SecureRandom random) {
        return WireReader.whole(stored.reveal(), "the private key", in -> {
            in.version(VERSION);
            SignatureScheme scheme =
                    algorithms.signature(in.text()).orElseThrow(() -> in.malformed("has an unknown algorithm"));
            return new Signer(
                    scheme, Secret.copyOf(in.fixed(SignatureScheme.SEED_LENGTH).array()), random);
        });
    }

    /** The contents of a private key file. */
    public Secret encode() {
        return Secret.copyOf(new WireWriter()
                .u8(VERSION)
                .text(identity.algorithm())
                .fixed(seed.reveal())
                .toArray());
    }

    public Identity identity() {
        return identity;
    }

    /** The seed of the roll-call key pair. It says nothing of the signing key, and changes with it. */
    public Secret rollCallSeed() {
        return Secret.copyOf(Hashes.hmacSha256(seed, Label.ROLL_CALL_KEY.begin().toArray()));
    }

    public Bytes sign(byte[] message) {
        return Bytes.of(key.sign(message, random));
    }
}
