package org.cep.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import org.cep.core.frame.Packets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficClassTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            010ccd010001, 88b8,                     STREAM
            020000000002, 88ba,                     STREAM
            010ccd010001, 8100000588b8,             STREAM
            010ccd040001, 81000005892f0040000188ba, STREAM
            020000000002, 88b50202,                 STREAM
            010ccd010001, 8100000088b502c2,         STREAM
            010ccd010001, 88b50201,                 PREFERRED
            011b19000000, 88f7,                     PREFERRED
            ffffffffffff, 0806,                     PREFERRED
            020000000002, 810080000800,             PREFERRED
            020000000002, 88a8e00088b50201,         PREFERRED
            020000000002, 81007fff0800,             BULK
            020000000002, 0800,                     BULK
            020000000002, 88b50281,                 BULK
            020000000002, 88b502,                   BULK
            020000000002, 8100,                     BULK
            """)
    void classFollowsFromTheHeadersAlone(String destination, String rest, TrafficClass expected) {
        assertThat(TrafficClass.of(Packets.view(Packets.bytes(destination + "020000000001" + rest))))
                .isEqualTo(expected);
    }
}
