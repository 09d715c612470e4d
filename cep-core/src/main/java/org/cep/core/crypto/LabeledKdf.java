package org.cep.core.crypto;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import java.util.Arrays;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.cep.core.wire.BigEndian;

/** LabeledExtract and LabeledExpand (RFC 9180, section 4) for one suite, in use by one thread. */
final class LabeledKdf {
    private static final int MAX_BLOCKS = 255;

    private final HKDFBytesGenerator hkdf;
    private final int maxLength;
    private final byte[] prefix;

    private LabeledKdf(Kdf kdf, String kind, byte[] ids) {
        hkdf = new HKDFBytesGenerator(new JdkDigest(kdf));
        maxLength = MAX_BLOCKS * kdf.hashLength;
        prefix = concatenate(("HPKE-v1" + kind).getBytes(US_ASCII), ids);
    }

    static LabeledKdf ofKem(Kdf kdf, int kemId) {
        return new LabeledKdf(kdf, "KEM", u16(kemId));
    }

    static LabeledKdf ofSuite(Hpke suite) {
        return new LabeledKdf(
                suite.kdf(), "HPKE", concatenate(u16(suite.kem().id()), u16(suite.kdf().id), u16(suite.aead().id)));
    }

    byte[] extract(byte[] salt, String label, byte[] ikm) {
        byte[] labeled = concatenate(prefix, label.getBytes(US_ASCII), ikm);
        byte[] prk = hkdf.extractPRK(salt, labeled);
        Arrays.fill(labeled, (byte) 0);
        forgetKey();
        return prk;
    }

    byte[] expand(byte[] prk, String label, byte[] info, int length) {
        if (length < 0 || length > maxLength) {
            throw new IllegalArgumentException("this KDF derives 0 to " + maxLength + " bytes, not " + length);
        }
        byte[] out = new byte[length];
        if (length > 0) {
            byte[] labeled = concatenate(u16(length), prefix, label.getBytes(US_ASCII), info);
            hkdf.init(HKDFParameters.skipExtractParameters(prk, labeled));
            hkdf.generateBytes(out, 0, length);
            forgetKey();
        }
        return out;
    }

    /** The generator's HMAC keeps its padded key until it is given another. */
    private void forgetKey() {
        hkdf.init(HKDFParameters.skipExtractParameters(new byte[1], null));
    }

    private static byte[] u16(int value) {
        byte[] bytes = new byte[2];
        BigEndian.put16(bytes, 0, value);
        return bytes;
    }
}
