package org.cep.simulation;

import static org.cep.core.frame.Frame.ADDRESSES;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.cep.core.crypto.DigestPrf;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.Sha256;
import org.cep.core.envelope.KeySecrets;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Label;

/**
 * Has all that one subscriber's memory holds or has held, and makes envelopes whose shared tag is right. It follows the
 * wire format by itself, since it does what the product's sealer cannot.
 */
final class Insider {
    private static final int FORM = 3;
    private static final int PIECE = 4;
    private static final int TAG_COUNT = 5;
    private static final int KEY_ID = 6;
    private static final int COUNTER = 10;
    private static final int STAMP = 16;
    private static final int LENGTH = 22;
    private static final int HEADER = 24;
    private static final int SHARED_TAGS = 0x40;
    private static final int SLOT_BITS = 12;

    private record Source(CepProcess subscriber, Cep publisher) {}

    private final Simulation simulation;
    private final SeededRandom random;
    private final Map<Source, Map<Integer, KeySecrets>> stolen = new HashMap<>();

    Insider(Simulation simulation) {
        this.simulation = simulation;
        random = simulation.random;
    }

    /** Copies the keys that this process holds now, before it can erase them. */
    void steal(CepProcess subscriber) {
        for (Cep publisher : simulation.ceps) {
            subscriber
                    .keysFrom(publisher)
                    .forEach(key -> from(subscriber, publisher).computeIfAbsent(key.id(), _ -> secrets(key)));
        }
    }

    /** Makes another envelope out of a genuine one, as one of its other subscribers could. */
    void forge(SentFrame model, byte[] wire, CepProcess target) {
        CepProcess subscriber = random.any(model.key.readers().stream()
                        .filter(reader -> !reader.cep.equals(target.cep))
                        .toList())
                .orElse(null);
        if (subscriber == null) {
            return;
        }
        steal(subscriber);
        Frame view = new Frame().wrap(wire, wire.length);
        int type = view.typeOffset();
        int start = ADDRESSES + (view.isStream() ? StreamHeader.apduEnd(view) - type : 0);
        byte[] covered = ByteBuffer.allocate(ADDRESSES + wire.length - type)
                .put(wire, 0, ADDRESSES)
                .put(wire, type, wire.length - type)
                .array();
        int keyId = BigEndian.i32(covered, start + KEY_ID);
        List<Map.Entry<Integer, KeySecrets>> generations = from(subscriber, model.origin.cep).entrySet().stream()
                .filter(key -> TrafficKey.baseId(key.getKey()) == TrafficKey.baseId(keyId))
                .toList();
        if (!generations.isEmpty()) {
            Map.Entry<Integer, KeySecrets> key = random.pick(generations);
            decrypt(covered, start, model.key);
            if (key.getKey() == keyId) {
                requireOwnTagIsRight(covered, start, key.getValue());
            }
            BigEndian.put32(covered, start + KEY_ID, key.getKey());
            alter(covered, start);
            seal(covered, start, model.key.algorithm, key.getValue());
            byte[] forged = wire.clone();
            System.arraycopy(covered, ADDRESSES, forged, type, wire.length - type);
            simulation.bus.injectForgery(target, forged, subscriber);
        }
    }

    private static void decrypt(byte[] covered, int start, ObservedKey key) {
        if (key.algorithm.encrypts()) {
            int body = body(covered, start);
            key.algorithm
                    .ciphers()
                    .apply(key.secret)
                    .open(
                            nonce(covered, start),
                            covered.clone(),
                            body,
                            BigEndian.u16(covered, start + LENGTH),
                            covered,
                            body);
        }
    }

    /** A counter or a stamp far ahead would, if believed, shut out the genuine frames that follow. */
    private void alter(byte[] covered, int start) {
        int changes = 1 + random.below(7);
        if ((changes & 1) != 0) {
            long counter = BigEndian.u48(covered, start + COUNTER);
            BigEndian.put48(covered, start + COUNTER, counter + random.spread(1, 1L << 40));
        }
        if ((changes & 2) != 0) {
            BigEndian.put48(covered, start + STAMP, BigEndian.u48(covered, start + STAMP) + random.spread(1, 1L << 30));
        }
        if ((changes & 4) != 0) {
            int length = BigEndian.u16(covered, start + LENGTH);
            covered[start > ADDRESSES ? start - 1 : body(covered, start) + length - 1] ^= 1;
        }
    }

    /** Keeps the genuine subscriber tags, or makes every one of them under a tag key of its own. */
    private void seal(byte[] covered, int start, FrameAlgorithm algorithm, KeySecrets secrets) {
        Secret tagKey = random.pick(Arrays.asList(null, secrets.ownTag(), secrets.sharedTag()));
        if (random.oneIn(4)) {
            covered[start + FORM] |= SHARED_TAGS;
        }
        int tags = start + HEADER;
        int body = body(covered, start);
        int length = BigEndian.u16(covered, start + LENGTH);
        byte[] summary = Arrays.copyOf(digest(covered, start), Hashes.LENGTH + body - tags);
        if (tagKey != null) {
            long value = tag(tagKey, secrets, summary);
            for (int at = tags; at < body; at += SubscriberTag.LENGTH) {
                BigEndian.put64(covered, at, (BigEndian.i64(covered, at) & ~(-1L >>> SLOT_BITS)) | value);
            }
        }
        System.arraycopy(covered, tags, summary, Hashes.LENGTH, body - tags);
        FrameCipher cipher = algorithm.ciphers().apply(secrets.cipher());
        if (algorithm.encrypts()) {
            cipher.seal(nonce(covered, start), covered.clone(), body, length, covered, body);
        } else {
            cipher.seal(nonce(covered, start), summary, summary.length, 0, covered, body + length);
        }
    }

    /** A forger that got the format wrong would be refused too, and prove nothing. */
    private void requireOwnTagIsRight(byte[] genuine, int start, KeySecrets secrets) {
        for (int at = start + HEADER; at < body(genuine, start); at += SubscriberTag.LENGTH) {
            long tag = BigEndian.i64(genuine, at);
            simulation.clock.require(
                    tag >>> (Long.SIZE - SLOT_BITS) != secrets.slot()
                            || (tag & (-1L >>> SLOT_BITS)) == tag(secrets.ownTag(), secrets, digest(genuine, start)),
                    () -> "the insider makes tags otherwise than the product does");
        }
    }

    private static byte[] digest(byte[] covered, int start) {
        byte[] digest = new byte[Hashes.LENGTH];
        new Sha256()
                .update(covered, 0, start + HEADER)
                .update(covered, body(covered, start), BigEndian.u16(covered, start + LENGTH))
                .finish(digest);
        return digest;
    }

    /** Without its slot. */
    private static long tag(Secret tagKey, KeySecrets secrets, byte[] digest) {
        Secret key = tagKey.derive(
                Label.TAG_GENERATION.begin().fixed(secrets.cipher().reveal()).toArray());
        return BigEndian.i64(new DigestPrf(key).of(digest), 0) >>> SLOT_BITS;
    }

    private Map<Integer, KeySecrets> from(CepProcess subscriber, Cep publisher) {
        return stolen.computeIfAbsent(new Source(subscriber, publisher), _ -> new TreeMap<>());
    }

    private static int body(byte[] covered, int start) {
        return start + HEADER + BigEndian.u8(covered, start + TAG_COUNT) * SubscriberTag.LENGTH;
    }

    private static byte[] nonce(byte[] covered, int start) {
        return ByteBuffer.allocate(FrameCipher.NONCE_LENGTH)
                .putInt(BigEndian.u8(covered, start + PIECE))
                .putLong(BigEndian.u48(covered, start + COUNTER))
                .array();
    }

    /** The product shows these to nobody, so they are read as a thief would read them: out of its memory. */
    private static KeySecrets secrets(OpeningKey key) {
        try {
            Field field = OpeningKey.class.getDeclaredField("secrets");
            field.setAccessible(true);
            KeySecrets held = (KeySecrets) field.get(key);
            return new KeySecrets(
                    held.cipher().copy(),
                    held.slot(),
                    held.ownTag().copy(),
                    held.sharedTag().copy());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
