package org.cep.core.crypto;

import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.cep.core.wire.Label;

/** SHAKE256 (FIPS 202) in one call. */
final class Shake {
    private Shake() {}

    static byte[] shake256(int length, byte[]... parts) {
        SHAKEDigest shake = new SHAKEDigest(256);
        for (byte[] part : parts) {
            shake.update(part, 0, part.length);
        }
        byte[] out = new byte[length];
        shake.doFinal(out, 0, length);
        return out;
    }

    /** Key material for one algorithm alone, so that whatever else is made from the seed says nothing about it. */
    static byte[] expand(Secret seed, Algorithm algorithm, int length) {
        byte[] bytes = seed.reveal();
        Lengths.require(bytes, SignatureScheme.SEED_LENGTH, algorithm.name(), "seed");
        return shake256(length, Label.KEY_SEED.begin().text(algorithm.name()).toArray(), bytes);
    }
}
