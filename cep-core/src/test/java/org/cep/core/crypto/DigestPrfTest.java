package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class DigestPrfTest {
    private static final HexFormat HEX = HexFormat.of();

    private final DigestPrf prf = new DigestPrf(Secret.copyOf(HEX.parseHex("11".repeat(32))));

    /** The value is Python's hashlib.sha256 of the RFC's input. */
    @Test
    void followsRfc8391AndReadsNoMoreThanTheDigest() {
        assertThat(HEX.formatHex(prf.of(HEX.parseHex("22".repeat(32) + "33"))))
                .isEqualTo("80ea754030ce1b4838dada84a13356ed53f19f70c347be20042d5243f1ca087c");
    }

    @Test
    void erasedKeyMakesNoValue() {
        prf.erase();
        assertThatThrownBy(() -> prf.of(new byte[32])).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(prf::startingState).isInstanceOf(IllegalStateException.class);
    }
}
