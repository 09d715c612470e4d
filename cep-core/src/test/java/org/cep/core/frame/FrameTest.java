package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.Packets.frame;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameTest {
    @ParameterizedTest
    @CsvSource({
        "88b8 00,                               0x88b8, 14, -1,     false",
        "8100 8005 88b8,                        0x88b8, 18, 0x8005, false",
        "88a8 0064 8100 8005 88ba,              0x88ba, 22, 0x0064, false",
        "8100 0000 892f 0034 0001 88f7,         0x88f7, 24, 0,      true",
        "892f 0034 0001 8100 8005 88b8,         0x88b8, 24, -1,     true",
        "8100 8005 88,                          0x8100, 14, -1,     false",
        "0027 4242,                             39,     14, -1,     false"
    })
    void findsTheEtherTypeBehindWholeTags(String rest, int type, int payload, int tagControl, boolean hsr) {
        Frame frame = frame(rest);
        assertThat(List.of(frame.etherType(), frame.payloadOffset(), frame.tagControl(), frame.hasHsrTag()))
                .isEqualTo(List.of(type, payload, tagControl, hsr));
    }

    @Test
    void stopsAfterEightTags() {
        assertThat(frame("81000001".repeat(8) + "88b8").isStream()).isTrue();
        assertThat(frame("81000001".repeat(9) + "88b8").etherType()).isEqualTo(EtherType.VLAN);
    }

    @Test
    void showsOnlyTheWrappedLengthOfAReusedBuffer() {
        Frame frame = frame("010ccd010001", "892f 0034 0001 88b8");
        frame.wrap(frame.bytes(), 16);
        assertThat(frame.destination()).isEqualTo(0x010C_CD01_0001L);
        assertThat(frame.source()).isEqualTo(0x0200_0000_0001L);
        assertThat(frame.hasHsrTag()).isFalse();
        assertThat(frame.copy()).hasSize(16);
    }
}
