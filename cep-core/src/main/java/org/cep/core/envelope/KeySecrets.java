package org.cep.core.envelope;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Label;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a subscriber is given of a traffic key.
 *
 * @param cipher what every subscriber has
 * @param slot the number that marks this subscriber's tags
 * @param ownTag what only the publisher has besides
 * @param sharedTag what the subscribers of its group have, for frames with too many to tag each
 */
public record KeySecrets(Secret cipher, int slot, Secret ownTag, Secret sharedTag) {
    public static KeySecrets read(WireReader in) {
        return new KeySecrets(secret(in), in.i32() & (SubscriberTag.SLOTS - 1), secret(in), secret(in));
    }

    public WireWriter write(WireWriter out) {
        cipher.lend(out::fixed);
        ownTag.lend(out.i32(slot)::fixed);
        sharedTag.lend(out::fixed);
        return out;
    }

    public void erase() {
        cipher.erase();
        ownTag.erase();
        sharedTag.erase();
    }

    /** A copy, as it is this many generations later. */
    KeySecrets after(int generations) {
        return new KeySecrets(cipherAfter(cipher, generations), slot, ownTag.copy(), sharedTag.copy());
    }

    static Secret cipherAfter(Secret secret, int generations) {
        Secret later = secret.copy();
        for (int i = 0; i < generations; i++) {
            Secret earlier = later;
            later = earlier.derive(Label.NEXT_GENERATION.begin().toArray());
            earlier.erase();
        }
        return later;
    }

    private static Secret secret(WireReader in) {
        return Secret.taking(in.fixed(FrameAlgorithm.KEY_LENGTH).array());
    }
}
