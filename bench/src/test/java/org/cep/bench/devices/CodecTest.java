package org.cep.bench.devices;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.cep.core.SharedData;
import org.cep.host.capture.CaptureReader;
import org.cep.host.capture.CapturedFrame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodecTest {
    private static final Instant CHANGED = Instant.ofEpochSecond(3_000_000_000L, 250_000_000);

    @Test
    void realSampledValuesAreEncodedAgainByteForByte() throws IOException {
        List<byte[]> frames = capture("sv-9-2le-4800.pcap");
        for (byte[] frame : frames) {
            assertThat(SampledValues.decode(frame, frame.length).orElseThrow().encode())
                    .isEqualTo(frame);
        }
        var first = SampledValues.decode(frames.getFirst(), 120)
                .orElseThrow()
                .samples()
                .getFirst();
        assertThat(first.svId()).isEqualTo("4001");
        assertThat(first.smpCnt()).isEqualTo(280);
        assertThat(first.channels().get(3)).isEqualTo(new SampledValues.Channel(1722, SampledValues.Channel.DERIVED));
    }

    @Test
    void realGooseIsDecoded() throws IOException {
        byte[] frame = capture("goose-linux-sll.pcapng").getFirst();
        Goose goose = Goose.decode(frame, frame.length).orElseThrow();
        assertThat(goose.block().gocbRef()).isEqualTo("circuitBreakerIO/LLN0$GO$gcbStatus");
        assertThat(List.of(goose.timeAllowedToLiveMillis(), goose.stNum(), goose.sqNum()))
                .containsExactly(3000L, 6L, 87L);
        assertThat(goose.values()).containsExactly(true);
        assertThat(capture("goose-vlan0.pcap"))
                .allMatch(real -> Goose.decode(real, real.length).isPresent());
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "127, 10", "128, 43", "65535, 86", "4294967295, 400"})
    void gooseOfAnyCountAndSizeReadsBack(long count, int members) {
        Goose goose = new Goose(Bay.TRIP, 12, CHANGED, count, count, Collections.nCopies(members, true));
        byte[] frame = goose.encode();
        assertThat(Goose.decode(frame, frame.length)).contains(goose);
    }

    @Test
    void countWithItsTopBitSetStaysPositive() {
        assertThat(Ber.ofInteger(0x85, 128)).asHexString().isEqualTo("85020080");
    }

    @Test
    void frameCutShortOrOfAnotherKindIsNotDecoded() {
        byte[] frame = new Goose(Bay.TRIP, 12, CHANGED, 1, 0, List.of(true)).encode();
        for (int length = 0; length < frame.length; length++) {
            assertThat(Goose.decode(Arrays.copyOf(frame, length), length)).isEmpty();
        }
        assertThat(SampledValues.decode(frame, frame.length)).isEmpty();
    }

    private static List<byte[]> capture(String name) throws IOException {
        List<byte[]> frames = new ArrayList<>();
        try (CaptureReader reader = CaptureReader.open(SharedData.file("captures/" + name))) {
            for (CapturedFrame frame = reader.next(); frame != null; frame = reader.next()) {
                frames.add(frame.bytes());
            }
        }
        return frames;
    }
}
