package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.core.frame.Frame.ABSENT;
import static org.cep.core.frame.Packets.frame;
import static org.cep.core.frame.Packets.goose;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamHeaderTest {
    private final StreamHeader header = new StreamHeader();

    @ParameterizedTest
    @CsvSource({"goose-vlan0.pcap, 0x0001, AA1J1Q01A2LD0/LLN0$GO$GCB_A", "sv-9-2le-4800.pcap, 0x4001, 4001"})
    void readsRealStreams(String capture, int appId, String name) throws IOException {
        assertThat(Packets.capture(capture)).isNotEmpty().allSatisfy(bytes -> {
            Frame frame = Packets.view(bytes);
            assertThat(name(frame)).isEqualTo(name);
            assertThat(header.appId()).isEqualTo(appId);
            assertThat(header.simulated()).isFalse();
            assertThat(StreamHeader.apduEnd(frame)).isEqualTo(bytes.length);
        });
    }

    @Test
    void readsLongLengthsAndTheSimulationFlag() {
        assertThat(name(frame(goose(7, true, "x".repeat(129))))).isEqualTo("x".repeat(129));
        assertThat(header.simulated()).isTrue();
    }

    @Test
    void skipsTheSecurityFieldOfSampledValues() {
        assertThat(name(frame("88ba 4000 0017 0000 0000 600d 800101 8100 a206 3004 8002 4d55")))
                .isEqualTo("MU");
    }

    @Test
    void apduEndsBeforeATrailer() {
        Frame frame = frame(goose(1, false, "a") + "0001 a08e 88fb");
        assertThat(StreamHeader.apduEnd(frame)).isEqualTo(frame.length() - 6);
    }

    @Test
    void cutFrameHasNoNameAndNoEnd() {
        byte[] whole = frame(goose(1, false, "abc")).bytes();
        for (int length = Frame.HEADER; length < whole.length; length++) {
            Frame cut = new Frame().wrap(whole, length);
            assertThat(header.wrap(cut).nameOffset()).isEqualTo(ABSENT);
            assertThat(header.appId()).isEqualTo(length < 22 ? ABSENT : 1);
            assertThat(StreamHeader.apduEnd(cut)).isEqualTo(ABSENT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"6180 8001 41", "6184 ffffffff 8001 41", "6103 8002 4141"})
    void impossibleLengthsGiveNoName(String apdu) {
        assertThat(header.wrap(frame("88b8 0001 0010 0000 0000" + apdu)).nameOffset())
                .isEqualTo(ABSENT);
    }

    private String name(Frame frame) {
        header.wrap(frame);
        return new String(frame.bytes(), header.nameOffset(), header.nameLength(), StandardCharsets.US_ASCII);
    }
}
