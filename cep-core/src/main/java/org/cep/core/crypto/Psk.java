package org.cep.core.crypto;

import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.jspecify.annotations.Nullable;

/**
 * A pre-shared key for HPKE (RFC 9180, section 5.1.2).
 *
 * @param id a public name of the key
 */
public record Psk(Secret key, Bytes id) {
    public static final int MIN_LENGTH = 32;

    private static final int ID_LENGTH = 8;

    public Psk {
        if (key.reveal().length < MIN_LENGTH || id.length() == 0) {
            throw new IllegalArgumentException("a pre-shared key needs " + MIN_LENGTH + " bytes and an id");
        }
    }

    /** Names a site key by a hash, so that two boxes can tell whether they hold the same one. */
    public static Psk of(Secret key) {
        return new Psk(
                key, Bytes.of(Shake.shake256(ID_LENGTH, Label.SITE_KEY.begin().toArray(), key.reveal())));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Psk that && id.equals(that.id) && Hashes.equal(key.reveal(), that.key.reveal());
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }
}
