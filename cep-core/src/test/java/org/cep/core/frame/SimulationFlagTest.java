package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.Packets.frame;

import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationFlagTest {
    @ParameterizedTest
    @CsvSource({
        "88b8, 6106 800141 870101, true",
        "88b8, 61820009 80810141 87810101, true",
        "88b8, 6106 800141 870100, false",
        "88b8, 6105 8003870101, false",
        "88b8, 6105 ab03870101, false",
        "88b8, 6106 870100 870101, false",
        "88b8, 6104 87020100, false",
        "88b8, 6180 870101 0000, false",
        "88b8, 6107 8082ffff 870101, false",
        "88b8, 6003 870101, false",
        "88b8, 6113 8000 8100 8200 8300 8400 8500 8600 8600 870101, false",
        "88ba, 6103 870101, false"
    })
    void flagCountsOnlyAsAFieldOfTheGoosePdu(String etherType, String apdu, boolean flagged) {
        assertThat(SimulationFlag.isInPdu(frame(etherType + "0001 0020 0000 0000" + apdu)))
                .isEqualTo(flagged);
    }

    @Test
    void nothingBehindTheFramesEndIsRead() {
        byte[] whole = frame(Packets.gooseOfEdition1(true, "x".repeat(129))).bytes();
        for (int length = Frame.HEADER; length <= whole.length; length++) {
            assertThat(SimulationFlag.isInPdu(Packets.view(Arrays.copyOf(whole, length))))
                    .isEqualTo(length >= whole.length - 3);
        }
    }

    @Test
    void realGooseHasNoFlag() throws IOException {
        assertThat(Packets.capture("goose-vlan0.pcap"))
                .isNotEmpty()
                .noneMatch(bytes -> SimulationFlag.isInPdu(Packets.view(bytes)));
    }
}
