package org.cep.appliance.evidence;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Piece;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.capture.CapturedFrame;

/** Takes the frames of a capture, and gives a finding on each once it is settled. */
final class Verifier {
    /** What unfinished frames may take; beyond it the oldest is given up. */
    private static final long MAX_WAITING_BYTES = 16 << 20;

    /** Roughly what is kept of a piece besides its body. */
    private static final int OVERHEAD = 512;

    private record Waiting(PieceCandidates pieceCandidates, long bytes) {}

    /** 64 neighbouring counters of one key. */
    private record Counters(long cepId, int keyId, Bytes verificationKey, long high) {}

    private final AttestedKeys attestedKeys;
    private final int shortestSignedBody;
    private final Consumer<Finding> findings;
    private final SequencedMap<Piece.Whole, Waiting> waiting = new LinkedHashMap<>();
    private final Map<Counters, Long> seen = new HashMap<>();
    private final Envelope envelope = new Envelope();
    private long waitingBytes;

    Verifier(AttestedKeys attestedKeys, Consumer<Finding> findings) {
        this.attestedKeys = attestedKeys;
        this.findings = findings;
        shortestSignedBody = attestedKeys.shortestSignedBody();
    }

    /** Returns false for a frame that is neither an envelope nor GOOSE or SV. */
    boolean add(CapturedFrame captured) {
        if (captured.bytes().length < Frame.HEADER) {
            return false;
        }
        Frame frame = new Frame().wrap(captured.bytes(), captured.bytes().length);
        List<Long> numbers = List.of(captured.number());
        boolean sealed = envelope.wrap(frame);
        boolean otherVersion = sealed && envelope.isOfOtherVersion();
        if (frame.isStream()) {
            Outcome outcome = otherVersion ? Outcome.OTHER_VERSION : Outcome.NOT_SIGNED;
            findings.accept(new Finding(numbers, outcome, null, Contents.of(frame), null));
        } else if (!sealed) {
            return false;
        } else if (captured.destinationGuessed()) {
            throw new Problem(
                    "this capture records no destination addresses, and signatures cover them; capture on the bus port, not on 'any'");
        } else if (envelope.wellFormed()) {
            add(Piece.of(envelope), captured.number());
        } else {
            findings.accept(new Finding(
                    numbers,
                    otherVersion ? Outcome.OTHER_VERSION : Outcome.INCOMPLETE,
                    null,
                    Contents.unreadable(new MacAddress(frame.source()), new MacAddress(frame.destination())),
                    null));
        }
        return true;
    }

    /** The capture has ended. */
    void finish() {
        while (!waiting.isEmpty()) {
            giveUpOldest();
        }
    }

    private void add(Piece piece, long number) {
        Piece.Whole whole = piece.whole();
        Waiting before = waiting.computeIfAbsent(whole, _ -> new Waiting(new PieceCandidates(whole.pieces()), 0));
        before.pieceCandidates.add(piece, number, (body, numbers) -> settles(whole, body, numbers));
        if (before.pieceCandidates.isFinished()) {
            waiting.remove(whole);
            waitingBytes -= before.bytes;
        } else {
            int bytes = piece.body().length() + OVERHEAD;
            waiting.put(whole, new Waiting(before.pieceCandidates, before.bytes + bytes));
            waitingBytes += bytes;
        }
        while (waitingBytes > MAX_WAITING_BYTES) {
            giveUpOldest();
        }
    }

    private boolean settles(Piece.Whole whole, byte[] body, List<Long> numbers) {
        Predicate<AttestedKey> bindsSource =
                attestedKey -> attestedKey.devices().contains(whole.source());
        Set<AttestedKey> candidates = attestedKeys.forKey(whole.keyId());
        AttestedKey signer = Stream.concat(
                        candidates.stream().filter(bindsSource),
                        candidates.stream().filter(bindsSource.negate()))
                .filter(attestedKey -> whole.isSigned(
                        body,
                        attestedKey.scheme(),
                        attestedKey
                                .scheme()
                                .verifyingKey(attestedKey.verificationKey().array())))
                .findFirst()
                .orElse(null);
        if (signer != null) {
            Outcome outcome = !bindsSource.test(signer)
                    ? Outcome.SOURCE_NOT_BOUND
                    : isFirst(signer, whole) ? Outcome.VALID : Outcome.REPEATED;
            findings.accept(new Finding(
                    numbers,
                    outcome,
                    signer,
                    Contents.of(whole.frame(body, body.length - signer.scheme().signatureLength())),
                    whole));
        } else if (candidates.stream().noneMatch(bindsSource)) {
            findings.accept(new Finding(
                    numbers,
                    body.length < shortestSignedBody ? Outcome.NOT_SIGNED : Outcome.NO_STATEMENT,
                    null,
                    claimed(whole, body),
                    whole));
        } else {
            return false;
        }
        return true;
    }

    private boolean isFirst(AttestedKey signer, Piece.Whole whole) {
        Counters counters = new Counters(
                signer.sender().cepId(), whole.keyId(), signer.verificationKey(), whole.counter() / Long.SIZE);
        long before = seen.getOrDefault(counters, 0L);
        long after = before | 1L << (whole.counter() % Long.SIZE);
        seen.put(counters, after);
        return after != before;
    }

    private void giveUpOldest() {
        var oldest = waiting.pollFirstEntry();
        Piece.Whole whole = oldest.getKey();
        PieceCandidates pieceCandidates = oldest.getValue().pieceCandidates;
        waitingBytes -= oldest.getValue().bytes;
        findings.accept(pieceCandidates
                .refused()
                .map(body -> new Finding(
                        pieceCandidates.leftOver(), Outcome.BAD_SIGNATURE, null, claimed(whole, body), whole))
                .orElseGet(() -> new Finding(
                        pieceCandidates.leftOver(),
                        Outcome.INCOMPLETE,
                        null,
                        Contents.unreadable(whole.source(), whole.destination()),
                        whole)));
    }

    /** A body that no signature vouches for may be ciphertext, which only by a rare chance reads as a named stream. */
    private static Contents claimed(Piece.Whole whole, byte[] body) {
        Contents contents = Contents.of(whole.frame(body, body.length));
        return contents.stream().isEmpty() ? Contents.unreadable(whole.source(), whole.destination()) : contents;
    }
}
