package org.cep.bench.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Identification;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Prover;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.crypto.Verifier;
import org.cep.core.wire.Bytes;

/** Three ways to prove that one holds a key: the four passes, decapsulating a secret, and signing a nonce. */
public record IdentificationCosts(Stopwatch stopwatch, Consumer<String> progress) {
    private static final int NONCE_LENGTH = 32;

    public Findings run() {
        Algorithms table = Algorithms.standard();
        List<Row> rows = new ArrayList<>();
        for (SignatureScheme signature : table.signatures()) {
            Identification scheme = table.identificationFor(signature).orElseThrow();
            progress.accept("  level " + scheme.profile().level());
            rows.add(fourPasses(scheme));
            rows.add(decapsulation(
                    table.kem(scheme.name().replace("K-PKE", "ML-KEM")).orElseThrow()));
            rows.add(signing(signature));
        }
        return new Findings(
                List.of(stopwatch.note()),
                List.of(
                        Section.of(
                                "Identification",
                                rows,
                                "\"With the key\" is the part of the prover's time that touches its private key, and so needs guarding against side channels.",
                                "The verifier starts from the public key's bytes each time. K-PKE is our code, and the others are Bouncy Castle's.")));
    }

    private Row fourPasses(Identification scheme) {
        Identification.KeyPair key = scheme.keyPair(Secret.random(Identification.LENGTH, InMemoryCep.RANDOM));
        byte[] publicKey = key.publicKey();
        AtomicInteger bytes = new AtomicInteger();
        Stopwatch.Laps laps = stopwatch.repeat(round -> {
            Verifier verifier = round.time("ask", () -> scheme.verifier(publicKey, InMemoryCep.RANDOM));
            byte[] challenge = verifier.challenge();
            Prover prover = round.time("prove", () -> key.prover(challenge, InMemoryCep.RANDOM));
            byte[] opening = verifier.open(prover.commitment());
            byte[] response = round.time("respond", () -> prover.respond(opening));
            Stopwatch.check(round.time("judge", () -> verifier.accepts(response)), scheme);
            bytes.set(challenge.length + prover.commitment().length + opening.length + response.length);
        });
        return row(scheme, 4, bytes.get(), laps, laps.micros("prove", "respond"));
    }

    private Row decapsulation(Kem kem) {
        Kem.PrivateKey key = kem.generate(InMemoryCep.RANDOM);
        byte[] publicKey = key.publicKey();
        AtomicInteger bytes = new AtomicInteger();
        Stopwatch.Laps laps = stopwatch.repeat(round -> {
            Kem.Encapsulation asked = round.time("ask", () -> kem.encapsulate(publicKey, InMemoryCep.RANDOM));
            byte[] answer =
                    round.time("prove", () -> key.decapsulate(asked.enc()).reveal());
            Stopwatch.check(
                    round.time(
                            "judge",
                            () -> Hashes.equal(answer, asked.sharedSecret().reveal())),
                    kem);
            bytes.set(asked.enc().length + answer.length);
        });
        return row(kem, 2, bytes.get(), laps, laps.micros("prove"));
    }

    private Row signing(SignatureScheme scheme) {
        SignatureScheme.SigningKey key =
                scheme.signingKey(Secret.random(SignatureScheme.SEED_LENGTH, InMemoryCep.RANDOM));
        byte[] publicKey = key.publicKey();
        AtomicInteger bytes = new AtomicInteger();
        Stopwatch.Laps laps = stopwatch.repeat(round -> {
            byte[] nonce = round.time(
                    "ask", () -> Bytes.random(NONCE_LENGTH, InMemoryCep.RANDOM).array());
            byte[] signature = round.time("prove", () -> key.sign(nonce, InMemoryCep.RANDOM));
            Stopwatch.check(
                    round.time("judge", () -> scheme.verifyingKey(publicKey).verify(nonce, signature)), scheme);
            bytes.set(nonce.length + signature.length);
        });
        return row(scheme, 2, bytes.get(), laps, laps.micros("prove"));
    }

    private static Row row(Algorithm scheme, int passes, int bytes, Stopwatch.Laps laps, double proverMicros) {
        return new Row()
                .text("scheme", "Scheme", scheme.name())
                .count("level", "Level", scheme.profile().level())
                .count("passes", "Passes", passes)
                .count("bytes", "Bytes", bytes)
                .micros("prover", "Prover, µs", proverMicros)
                .micros("withKey", "With the key, µs", laps.micros("prove"))
                .micros("verifier", "Verifier, µs", laps.micros("ask", "judge"))
                .count("rounds", "Rounds", laps.rounds());
    }
}
