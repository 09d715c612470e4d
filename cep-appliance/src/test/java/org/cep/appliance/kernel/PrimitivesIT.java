package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.SplittableRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.cep.core.crypto.Hmac;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.Frame;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The program's SHA-256, HMAC, Poly1305 and ChaCha20-Poly1305, run in the kernel on the standards' vectors. */
@ResourceLock(KernelHost.PORTS)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrimitivesIT {
    private static final HexFormat HEX = HexFormat.of();

    // As in work.h: where the bytes start, and two regions.
    private static final long BYTES = 4096;
    private static final long INNER = BYTES + 0x2800;
    private static final long OUTPUT = BYTES + 0x8400;

    private enum Primitive {
        SHA256,
        HMAC,
        POLY1305,
        AEAD
    }

    private KernelHost host;
    private int program;
    private MemorySegment area;
    private MemorySegment cell;

    @BeforeAll
    void load() throws IOException {
        host = new KernelHost();
        try (InputStream object = getClass().getResourceAsStream("primitives.bpf.o")) {
            program = host.pins().load(object.readAllBytes(), "run_primitive").getFirst();
        }
        area = host.pins().map(Pins.WORK_AREAS).map();
        cell = host.pins().map(Pins.CELLS).map();
    }

    @AfterAll
    void unmount() throws IOException {
        if (host != null) {
            host.close();
        }
    }

    @Test
    void sha256MatchesFips180AndTheJdkAtEveryPadding() throws GeneralSecurityException {
        assertThat(HEX.formatHex(run(Primitive.SHA256, ascii("abc"), new byte[0], 32)))
                .isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        SplittableRandom random = new SplittableRandom(180);
        for (int length = 0; length <= Frame.MAX_LENGTH; length += length < 200 ? 1 : 452) {
            byte[] message = bytes(random, length);
            assertThat(run(Primitive.SHA256, message, new byte[0], 32))
                    .isEqualTo(MessageDigest.getInstance("SHA-256").digest(message));
        }
    }

    /** Test cases 1 to 3 of RFC 4231. */
    @Test
    void hmacMatchesRfc4231() {
        assertThat(hmac(HEX.parseHex("0b".repeat(20)), ascii("Hi There")))
                .isEqualTo("b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7");
        assertThat(hmac(ascii("Jefe"), ascii("what do ya want for nothing?")))
                .isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        assertThat(hmac(HEX.parseHex("aa".repeat(20)), HEX.parseHex("dd".repeat(50))))
                .isEqualTo("773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe");
    }

    /** Vectors 5 to 9 of RFC 8439's appendix A.3, which aim at the carries and the last reduction. */
    @ParameterizedTest
    @CsvSource({
        "02, 00, ffffffffffffffffffffffffffffffff, 03000000000000000000000000000000",
        "02, ff, 02000000000000000000000000000000, 03000000000000000000000000000000",
        "01, 00, fffffffffffffffffffffffffffffffff0ffffffffffffffffffffffffffffff11000000000000000000000000000000, 05000000000000000000000000000000",
        "01, 00, fffffffffffffffffffffffffffffffffbfefefefefefefefefefefefefefefe01010101010101010101010101010101, 00000000000000000000000000000000",
        "02, 00, fdffffffffffffffffffffffffffffff, faffffffffffffffffffffffffffffff"
    })
    void poly1305MatchesRfc8439(String r, String s, String message, String tag) {
        byte[] key = HEX.parseHex(r + "00".repeat(15) + s.repeat(16));
        assertThat(HEX.formatHex(run(Primitive.POLY1305, HEX.parseHex(message), key, 16)))
                .isEqualTo(tag);
    }

    @Test
    void poly1305MatchesItsDefinitionWhereTheLimbsAreFullest() {
        SplittableRandom random = new SplittableRandom(1305);
        BigInteger prime = BigInteger.TWO.pow(130).subtract(BigInteger.valueOf(5));
        for (int round = 0; round < 2_000; round++) {
            byte[] key = extremes(random, 32);
            byte[] message = extremes(random, 16 * random.nextInt(1, 6));
            BigInteger r = littleEndian(key, 0).and(new BigInteger("0ffffffc0ffffffc0ffffffc0fffffff", 16));
            BigInteger sum = BigInteger.ZERO;
            for (int at = 0; at < message.length; at += 16) {
                sum = sum.add(littleEndian(message, at).setBit(128)).multiply(r).mod(prime);
            }
            assertThat(littleEndian(run(Primitive.POLY1305, message, key, 16), 0))
                    .isEqualTo(sum.add(littleEndian(key, 16)).mod(BigInteger.TWO.pow(128)));
        }
    }

    /** Section 2.8.2. */
    @Test
    void aeadMatchesRfc8439AndTheJdkAtEveryPadding() throws GeneralSecurityException {
        byte[] key = HEX.parseHex("808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9f");
        byte[] text = ascii(
                "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it.");
        assertThat(HEX.formatHex(
                        seal(key, HEX.parseHex("070000004041424344454647" + "50515253c0c1c2c3c4c5c6c7"), text)))
                .startsWith("d31a8d34648e60db7b86afbc53ef7ec2")
                .endsWith("1ae10b594f09e26a7e902ecbd0600691");
        SplittableRandom random = new SplittableRandom(8439);
        for (int length = 0; length <= Frame.MAX_LENGTH; length += length < 200 ? 1 : 452) {
            byte[] message = bytes(random, length);
            byte[] nonceAndData = bytes(random, 12 + random.nextInt(70));
            Cipher jdk = Cipher.getInstance("ChaCha20-Poly1305");
            jdk.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "ChaCha20"), new IvParameterSpec(nonceAndData, 0, 12));
            jdk.updateAAD(nonceAndData, 12, nonceAndData.length - 12);
            assertThat(seal(key, nonceAndData, message)).isEqualTo(jdk.doFinal(message));
        }
    }

    private String hmac(byte[] key, byte[] message) {
        cell.copyFrom(
                MemorySegment.ofArray(Hmac.startingStates(Secret.copyOf(key)).reveal()));
        return HEX.formatHex(run(Primitive.HMAC, message, new byte[0], 32));
    }

    private byte[] seal(byte[] key, byte[] nonceAndData, byte[] message) {
        cell.copyFrom(MemorySegment.ofArray(key));
        area.setAtIndex(JAVA_LONG, 3, nonceAndData.length - 12);
        return run(Primitive.AEAD, message, nonceAndData, message.length + 16);
    }

    private byte[] run(Primitive primitive, byte[] message, byte[] more, int resultLength) {
        area.setAtIndex(JAVA_LONG, 1, message.length);
        area.asSlice(BYTES).copyFrom(MemorySegment.ofArray(message));
        area.asSlice(INNER).copyFrom(MemorySegment.ofArray(more));
        assertThat(new TestRun(program, Layout.code(primitive)).run()).isOne();
        return area.asSlice(OUTPUT, resultLength).toArray(JAVA_BYTE);
    }

    private static BigInteger littleEndian(byte[] bytes, int at) {
        byte[] reversed = new byte[16];
        for (int i = 0; i < reversed.length; i++) {
            reversed[i] = bytes[at + 15 - i];
        }
        return new BigInteger(1, reversed);
    }

    /** Mostly all ones or all zeros. */
    private static byte[] extremes(SplittableRandom random, int length) {
        byte[] bytes = bytes(random, length);
        byte usual = (byte) (random.nextInt(4) == 0 ? 0 : -1);
        for (int i = 0; i < length; i++) {
            bytes[i] = random.nextInt(10) == 0 ? bytes[i] : usual;
        }
        return bytes;
    }

    private static byte[] bytes(SplittableRandom random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }
}
