package org.cep.simulation;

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
import org.jspecify.annotations.Nullable;

/** Sees every traffic key and every sealing by wrapping each process's ciphers, so that the product needs no hooks. */
final class KeyObserver {
    private record Name(Box box, int keyId) {}

    private final Clock clock;
    private final List<TrafficKey> keys = new ArrayList<>();
    private final Map<Long, TrafficKey> byPrefix = new HashMap<>();
    private final BitSet firstTwoBytes = new BitSet(1 << 16);
    private final Map<Name, TrafficKey> byName = new HashMap<>();
    private @Nullable TrafficKey lastKey;
    private int lastSerial;

    KeyObserver(Clock clock) {
        this.clock = clock;
    }

    List<TrafficKey> keys() {
        return keys;
    }

    /** The key of the envelope that was sealed last. */
    TrafficKey lastKey() {
        return lastKey;
    }

    /** The serial of the frame that was sealed last, which encryption or splitting may hide on the wire. */
    int lastSerial() {
        return lastSerial;
    }

    Algorithms watch(Algorithms table, Cep cep) {
        return new Algorithms(
                table.frames().stream()
                        .map(row -> new FrameAlgorithm(
                                row.name(),
                                row.encrypts(),
                                row.frameLimit(),
                                secret -> new Watched(
                                        obtained(cep, row, secret),
                                        row.ciphers().apply(secret)),
                                row.signature()))
                        .toList(),
                table.kems(),
                table.signatures());
    }

    void requireNoKeyIn(byte[] message) {
        for (int at = 0; at + Long.BYTES <= message.length; at++) {
            if (firstTwoBytes.get(BigEndian.u16(message, at))) {
                TrafficKey key = byPrefix.get(BigEndian.i64(message, at));
                clock.require(key == null, () -> "a control message shows the " + key);
            }
        }
    }

    /** Notes the envelope that a box has just put on the bus. */
    void used(Box box, Envelope envelope) {
        TrafficKey key = lastKey;
        key.id = envelope.keyId();
        key.lastCounter = envelope.counter();
        clock.require(
                byName.computeIfAbsent(new Name(box, key.id), _ -> key).equals(key),
                () -> box + " has used the id of its " + key + " before");
        clock.require(key.lastCounter < key.algorithm.frameLimit(), () -> box + " overused its " + key);
    }

    private TrafficKey obtained(Cep cep, FrameAlgorithm algorithm, Secret secret) {
        byte[] bytes = secret.reveal();
        TrafficKey key = byPrefix.computeIfAbsent(BigEndian.i64(bytes, 0), _ -> {
            keys.add(new TrafficKey(keys.size(), Secret.copyOf(bytes), algorithm, cep, clock.now()));
            firstTwoBytes.set(BigEndian.u16(bytes, 0));
            return keys.getLast();
        });
        if (!key.owner.equals(cep)) {
            key.holders.putIfAbsent(cep, clock.now());
        }
        clock.note(() -> cep + (key.owner.equals(cep) ? " makes a " : " installs " + key.owner + "'s ") + key);
        return key;
    }

    private final class Watched implements FrameCipher {
        private final TrafficKey key;
        private final FrameCipher cipher;

        Watched(TrafficKey key, FrameCipher cipher) {
            this.key = key;
            this.cipher = cipher;
        }

        @Override
        public void erase() {
            cipher.erase();
        }

        @Override
        public void seal(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            // Only the self-test of a new cipher has no header.
            if (headerLength > 0) {
                int piece = BigEndian.u8(nonce, 3) >> 4;
                int index = Math.toIntExact(BigEndian.i64(nonce, 4) * 16 + piece);
                clock.require(!key.nonces.get(index), () -> key.owner + " repeats a nonce under its " + key);
                key.nonces.set(index);
                lastKey = key;
                lastSerial = piece == 0 ? Flow.serialIn(in, headerLength + bodyLength) : lastSerial;
            }
            cipher.seal(nonce, in, headerLength, bodyLength, out, outOffset);
        }

        @Override
        public boolean open(byte[] nonce, byte[] in, int headerLength, int bodyLength, byte[] out, int outOffset) {
            return cipher.open(nonce, in, headerLength, bodyLength, out, outOffset);
        }
    }
}
