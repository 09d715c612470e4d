package org.cep.bench.speed;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.crypto.Cipher;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.crypto.Aead;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.wire.Bytes;

/** One message to a known public key, by HPKE and by RSA-OAEP. */
public record HpkeCosts(Stopwatch stopwatch, Consumer<String> progress) {
    private static final byte[] NOTHING = {};

    /** With SHA-1, so that 214, 342 and 470 bytes just fill a block of 2048, 3072 and 4096 bits. */
    private static final String OAEP = "RSA/ECB/OAEPWithSHA-1AndMGF1Padding";

    private static final int OAEP_PADDING = 42;

    public Findings run(List<Kem> kems, List<Integer> rsaBits, List<Integer> sizes) {
        List<Row> schemes = new ArrayList<>();
        for (Kem kem : kems) {
            schemes.addAll(hpke(kem.name(), Hpke.with(kem), sizes));
        }
        for (int bits : rsaBits) {
            schemes.addAll(rsa(bits, sizes));
        }
        List<Row> ciphers = new ArrayList<>();
        for (Aead aead : EnumSet.complementOf(EnumSet.of(Aead.EXPORT_ONLY))) {
            Hpke usual = Hpke.with(kems.getFirst());
            ciphers.addAll(hpke(aead.name().replace('_', '-'), new Hpke(usual.kem(), usual.kdf(), aead), sizes));
        }
        return new Findings(
                List.of(stopwatch.note()),
                List.of(
                        Section.of(
                                "One message, by HPKE and by RSA-OAEP",
                                schemes,
                                "HPKE is in base mode, with HKDF-SHA384 and ChaCha20-Poly1305. Making the receiver's key is not timed.",
                                "RSA is the JDK's, and encrypts the message block by block."),
                        Section.of(
                                "HPKE's three ciphers, under " + kems.getFirst().name(), ciphers)));
    }

    private List<Row> hpke(String name, Hpke suite, List<Integer> sizes) {
        progress.accept("  " + name);
        Kem.PrivateKey key = suite.kem().generate(InMemoryCep.RANDOM);
        byte[] publicKey = key.publicKey();
        List<Row> rows = new ArrayList<>();
        for (int size : sizes) {
            byte[] message = Bytes.random(size, InMemoryCep.RANDOM).array();
            AtomicInteger sent = new AtomicInteger();
            Stopwatch.Laps laps = stopwatch.repeat(round -> {
                Hpke.Sender sender = round.time("sender", () -> suite.sender(publicKey, NOTHING, InMemoryCep.RANDOM));
                byte[] enc = sender.enc();
                Hpke.Receiver receiver = round.time("receiver", () -> suite.receiver(key, enc, NOTHING));
                byte[] sealed = round.time("seal", () -> sender.seal(NOTHING, message));
                Stopwatch.check(Arrays.equals(round.time("open", () -> receiver.open(NOTHING, sealed)), message), name);
                sent.set(enc.length + sealed.length);
            });
            rows.add(row(name, size, sent.get(), laps, laps.micros("sender", "receiver", "seal", "open")));
        }
        return rows;
    }

    private List<Row> rsa(int bits, List<Integer> sizes) {
        String name = "RSA-" + bits;
        progress.accept("  " + name);
        KeyPair pair = rsaKey(bits);
        int block = (bits + Byte.SIZE - 1) / Byte.SIZE;
        List<Row> rows = new ArrayList<>();
        for (int size : sizes) {
            byte[] message = Bytes.random(size, InMemoryCep.RANDOM).array();
            AtomicInteger sent = new AtomicInteger();
            // Every size runs the same code, and one round of the largest takes seconds.
            Stopwatch.Laps laps = (rows.isEmpty() ? stopwatch : stopwatch.alreadyWarm()).repeat(round -> {
                byte[] sealed = round.time(
                        "seal", () -> blocks(Cipher.ENCRYPT_MODE, pair.getPublic(), message, block - OAEP_PADDING));
                byte[] opened = round.time("open", () -> blocks(Cipher.DECRYPT_MODE, pair.getPrivate(), sealed, block));
                Stopwatch.check(Arrays.equals(opened, message), name);
                sent.set(sealed.length);
            });
            rows.add(row(name, size, sent.get(), laps, laps.micros("seal", "open")));
        }
        return rows;
    }

    private static KeyPair rsaKey(int bits) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(bits);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] blocks(int mode, Key key, byte[] in, int block) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance(OAEP);
        cipher.init(mode, key);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int at = 0; at < in.length; at += block) {
            out.writeBytes(cipher.doFinal(in, at, Math.min(block, in.length - at)));
        }
        return out.toByteArray();
    }

    private static Row row(String scheme, int size, int sent, Stopwatch.Laps laps, double totalMicros) {
        return new Row()
                .text("scheme", "Scheme", scheme)
                .count("messageBytes", "Message, B", size)
                .count("addedBytes", "Added, B", sent - size)
                .micros("senderSetup", "Sender's set-up, µs", laps.micros("sender"))
                .micros("receiverSetup", "Receiver's set-up, µs", laps.micros("receiver"))
                .micros("seal", "Seal, µs", laps.micros("seal"))
                .micros("open", "Open, µs", laps.micros("open"))
                .micros("total", "Total, µs", totalMicros)
                .count("rounds", "Rounds", laps.rounds());
    }
}
