package org.cep.simulation;

import static org.cep.simulation.Clock.NEVER;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.envelope.Envelope;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Label;
import org.jspecify.annotations.Nullable;

/** Sees every traffic key and every sealing by wrapping each process's ciphers, so that the product needs no hooks. */
final class KeyObserver {
    private record Name(CepProcess publisher, int keyId) {}

    private final Clock clock;
    private final List<ObservedKey> keys = new ArrayList<>();
    private final Map<Long, ObservedKey> byPrefix = new HashMap<>();
    private final Map<Long, ObservedKey> byPrefixOfNextGeneration = new HashMap<>();
    private final BitSet firstTwoBytes = new BitSet(1 << 16);
    private final Map<Name, ObservedKey> byName = new HashMap<>();
    private @Nullable ObservedKey lastKey;
    private boolean firstPiece;
    private int lastSerial;

    KeyObserver(Clock clock) {
        this.clock = clock;
    }

    List<ObservedKey> keys() {
        return keys;
    }

    /** The serial of the frame in the envelope that was sealed last, which encryption or splitting may hide. */
    int serialIn(byte[] envelope) {
        if (firstPiece && !lastKey.algorithm.encrypts()) {
            lastSerial = Flow.serialIn(envelope, envelope.length);
        }
        return lastSerial;
    }

    /** The key of the envelope that was sealed last. */
    ObservedKey keyOf(CepProcess publisher, Envelope envelope) {
        ObservedKey key = lastKey;
        clock.require(key.publisher.equals(publisher), () -> publisher + " seals with another's " + key);
        clock.require(
                byName.computeIfAbsent(new Name(publisher, envelope.keyId()), _ -> key)
                        .equals(key),
                () -> publisher + " has used the id of its " + key + " before");
        return key;
    }

    Algorithms watch(Algorithms table, CepProcess process) {
        return new Algorithms(
                table.frames().stream()
                        .map(row -> new FrameAlgorithm(
                                row.name(),
                                row.encrypts(),
                                row.frameLimit(),
                                secret -> new Watched(
                                        obtained(process, row, secret),
                                        row.ciphers().apply(secret)),
                                row.signature()))
                        .toList(),
                table.kems(),
                table.signatures());
    }

    void requireNoKeyIn(byte[] message) {
        for (int at = 0; at + Long.BYTES <= message.length; at++) {
            if (firstTwoBytes.get(BigEndian.u16(message, at))) {
                ObservedKey key = byPrefix.get(BigEndian.i64(message, at));
                clock.require(key == null, () -> "a control message shows the " + key);
            }
        }
    }

    private ObservedKey.Copy obtained(CepProcess process, FrameAlgorithm algorithm, Secret secret) {
        byte[] bytes = secret.reveal();
        long prefix = BigEndian.i64(bytes, 0);
        ObservedKey key = byPrefix.computeIfAbsent(prefix, _ -> {
            keys.add(new ObservedKey(
                    keys.size(), secret.copy(), algorithm, byPrefixOfNextGeneration.get(prefix), process, clock.now()));
            firstTwoBytes.set(BigEndian.u16(bytes, 0));
            if (algorithm.encrypts()) {
                Secret next = secret.derive(Label.NEXT_GENERATION.begin().toArray());
                byPrefixOfNextGeneration.put(BigEndian.i64(next.reveal(), 0), keys.getLast());
            }
            return keys.getLast();
        });
        clock.note(() ->
                process + (key.publisher.equals(process) ? " makes a " : " installs " + key.publisher + "'s ") + key);
        var copy = new ObservedKey.Copy(key, process, clock.now());
        key.copies.add(copy);
        process.keyCopies.add(copy);
        return copy;
    }

    private final class Watched implements FrameCipher {
        private final ObservedKey.Copy copy;
        private final ObservedKey key;
        private final FrameCipher cipher;

        Watched(ObservedKey.Copy copy, FrameCipher cipher) {
            this.copy = copy;
            this.cipher = cipher;
            key = copy.key;
        }

        @Override
        public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            requireNotErased();
            // Only the self-test of a new cipher has no header.
            if (headerLength > 0) {
                int piece = BigEndian.u8(nonce, 3) >> 4;
                int index = Math.toIntExact(BigEndian.i64(nonce, 4) * 16 + piece);
                clock.require(!key.nonces.get(index), () -> key.publisher + " repeats a nonce under its " + key);
                key.nonces.set(index);
                lastKey = key;
                firstPiece = piece == 0;
                if (firstPiece) {
                    lastSerial = Flow.serialIn(in, headerLength + bodyLength);
                    clock.require(
                            ++key.framesSealed <= key.algorithm.frameLimit(),
                            () -> key.publisher + " overused its " + key);
                }
            }
            cipher.seal(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            requireNotErased();
            return cipher.open(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public void erase() {
            requireNotErased();
            clock.note(() -> copy.holder + " erases " + key);
            copy.erased = clock.now();
            key.retired = copy.holder.equals(key.publisher) ? clock.now() : key.retired;
            cipher.erase();
        }

        private void requireNotErased() {
            clock.require(copy.erased == NEVER, () -> copy.holder + " uses the " + key + " that it has erased");
        }
    }
}
