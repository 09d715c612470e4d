package org.cep.bench.speed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Bytes;

/** What each KEM costs alone, in our handshake and in TLS, and what a message costs afterwards. */
public record KemCosts(Stopwatch stopwatch, Consumer<String> progress) {
    /** The most that Modbus carries. */
    static final int MESSAGE_LENGTH = 256;

    /** A group of benchmarks. */
    public enum Part {
        OPERATIONS,
        HANDSHAKES,
        TLS,
        MESSAGE
    }

    public Findings run(List<Part> parts, List<Kem> kems, List<LinkSpeed> links, int slowRounds) {
        List<Section> sections = new ArrayList<>();
        for (Part part : parts) {
            stopwatch.beginTable();
            sections.add(
                    switch (part) {
                        case OPERATIONS -> operations(kems);
                        case HANDSHAKES -> new Handshakes(stopwatch, slowRounds, progress).run(kems, links);
                        case TLS -> tls();
                        case MESSAGE -> message();
                    });
        }
        return new Findings(List.of(stopwatch.note()), sections);
    }

    private Section operations(List<Kem> kems) {
        List<Row> rows = new ArrayList<>();
        for (Kem kem : kems) {
            progress.accept("  " + kem.name());
            Stopwatch.Laps laps = stopwatch.repeat(round -> {
                Kem.PrivateKey key = round.time("generate", () -> kem.generate(InMemoryCep.RANDOM));
                byte[] publicKey = key.publicKey();
                Kem.Encapsulation sent =
                        round.time("encapsulate", () -> kem.encapsulate(publicKey, InMemoryCep.RANDOM));
                Secret found = round.time("decapsulate", () -> key.decapsulate(sent.enc()));
                Stopwatch.check(
                        Arrays.equals(found.reveal(), sent.sharedSecret().reveal()), kem);
            });
            rows.add(new Row()
                    .text("kem", "KEM", kem.name())
                    .count("level", "Level", kem.profile().level())
                    .count("publicKeyBytes", "Public key, B", kem.profile().publicKeyLength())
                    .count("ciphertextBytes", "Ciphertext, B", kem.profile().outputLength())
                    .micros("generate", "Generate, µs", laps.micros("generate"))
                    .micros("encapsulate", "Encapsulate, µs", laps.micros("encapsulate"))
                    .micros("decapsulate", "Decapsulate, µs", laps.micros("decapsulate"))
                    .figure("allocatedKibibytes", "Allocated, KiB", laps.kibibytesAllocatedPerRound(), 0)
                    .count("rounds", "Rounds", laps.rounds()));
        }
        return Section.of(
                "Each KEM alone",
                rows,
                "Every round has a new key. Level 0 is not quantum-safe. The allocation is that of all three steps.");
    }

    private Section tls() {
        List<Row> rows = new ArrayList<>();
        for (TlsSuite suite : TlsSuite.COMPARED) {
            progress.accept("  TLS with " + suite.group() + " and " + suite.certificate());
            Supplier<TlsPair> pairs = suite.pairs();
            AtomicInteger bytes = new AtomicInteger();
            Stopwatch.Laps laps =
                    stopwatch.repeat(round -> bytes.set(round.time("handshake", pairs.get()::shakeHands)));
            rows.add(new Row()
                    .text("group", "Key exchange", suite.group())
                    .text("certificate", "Certificate", suite.certificate())
                    .count("bytes", "Bytes", bytes.get())
                    .figure("medianMillis", "Median, ms", laps.micros("handshake") / 1000, 2)
                    .count("rounds", "Rounds", laps.rounds()));
        }
        return Section.of(
                "A TLS 1.3 handshake",
                rows,
                "Both ends are Bouncy Castle's, on one thread with no socket. The client trusts the server's own certificate.",
                "Only the server signs, once. In our handshake both ends do, three times in all.");
    }

    private Section message() {
        progress.accept("  a message of " + MESSAGE_LENGTH + " bytes");
        byte[] message = Bytes.random(MESSAGE_LENGTH, InMemoryCep.RANDOM).array();
        TlsPair pair = TlsSuite.COMPARED.getFirst().pairs().get();
        pair.shakeHands();
        List<Row> rows = new ArrayList<>();
        rows.add(messageRow(TlsSuite.CIPHER, stopwatch.repeat(round -> {
            round.time("seal", () -> pair.send(message));
            Stopwatch.check(Arrays.equals(round.time("open", pair::receive), message), "TLS");
        })));
        for (FrameAlgorithm algorithm : HostCiphers.TABLE.frames()) {
            if (algorithm.signature() == null) {
                rows.add(messageRow(algorithm.name(), sealAndOpen(algorithm, message)));
            }
        }
        return Section.of(
                "A message of " + MESSAGE_LENGTH + " bytes after the handshake",
                rows,
                "The KEM plays no part in this. Our rows are the cipher alone; cep-bench micro times a whole frame.");
    }

    private Stopwatch.Laps sealAndOpen(FrameAlgorithm algorithm, byte[] message) {
        Secret key = Secret.random(FrameAlgorithm.KEY_LENGTH, InMemoryCep.RANDOM);
        FrameCipher sender = algorithm.ciphers().apply(key);
        FrameCipher receiver = algorithm.ciphers().apply(key);
        byte[] nonce = new byte[FrameCipher.NONCE_LENGTH];
        byte[] sealed = new byte[message.length + FrameCipher.TAG_LENGTH];
        byte[] opened = new byte[message.length];
        int hidden = algorithm.encrypts() ? message.length : 0;
        int clear = message.length - hidden;
        System.arraycopy(message, 0, sealed, 0, clear);
        return stopwatch.repeat(round -> {
            BigEndian.put64(nonce, 0, BigEndian.i64(nonce, 0) + 1);
            round.time("seal", () -> {
                sender.seal(nonce, message, clear, hidden, sealed, clear);
                return sealed;
            });
            boolean genuine = round.time("open", () -> receiver.open(nonce, sealed, clear, hidden, opened, 0));
            Stopwatch.check(genuine && Arrays.equals(opened, 0, hidden, message, 0, hidden), algorithm);
        });
    }

    private static Row messageRow(String protection, Stopwatch.Laps laps) {
        return new Row()
                .text("protection", "Protection", protection)
                .figure("sealMicros", "Seal, µs", laps.micros("seal"), 2)
                .figure("openMicros", "Open, µs", laps.micros("open"), 2);
    }
}
