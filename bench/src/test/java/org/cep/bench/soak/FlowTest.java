package org.cep.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.SampledValues;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.Test;

class FlowTest {
    private final NumberedStream stream = NumberedStream.goose(0, new MacAddress(0x0200_0000_0001L));
    private final Flow flow = new Flow("trips", stream);

    @Test
    void onlyFramesSentDuringADowntimeAreExcused() {
        deliver(send(2));
        send(3);
        flow.down(stream.sent());
        send(10);
        flow.up();
        send(4);
        deliver(send(1));
        send(1);
        flow.finish();

        assertThat(flow.totals()).isEqualTo(new Flow.Totals("trips", 3, 10, 8, 0, 0));
        assertThat(flow.incidents()).hasSize(2);
    }

    @Test
    void overlappingDowntimesOfBothEndsCountOnce() {
        flow.down(0);
        send(2);
        flow.down(2);
        send(2);
        flow.up();
        send(2);
        flow.up();
        send(1);
        flow.finish();

        assertThat(flow.totals()).isEqualTo(new Flow.Totals("trips", 0, 6, 1, 0, 0));
    }

    @Test
    void noDowntimeExcusesARepeatedOrLateFrame() {
        flow.down(0);
        List<byte[]> frames = send(2);
        deliver(List.of(frames.getLast(), frames.getLast(), frames.getFirst()));

        assertThat(flow.totals().disordered()).isEqualTo(2);
    }

    @Test
    void aChangeToAnyByteIsNoticed() {
        byte[] frame = send(1).getFirst();
        for (int i = 0; i < frame.length; i++) {
            byte[] changed = frame.clone();
            changed[i] ^= 1;
            deliver(List.of(changed));
        }
        deliver(List.of(Arrays.copyOf(frame, frame.length + 1)));

        assertThat(flow.totals()).isEqualTo(new Flow.Totals("trips", 0, 0, 0, 0, frame.length + 1));
    }

    @Test
    void numberedFramesAreValidGooseAndSampledValues() {
        byte[] goose = send(1).getFirst();
        assertThat(Goose.decode(goose, goose.length)).isPresent();

        List<SampledValues> decoded = new ArrayList<>();
        NumberedStream.samples(0, new MacAddress(2))
                .sendNext((frame, length) ->
                        decoded.add(SampledValues.decode(frame, length).orElseThrow()));
        assertThat(decoded).hasSize(1);
    }

    private List<byte[]> send(int count) {
        List<byte[]> frames = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            stream.sendNext((frame, length) -> frames.add(Arrays.copyOf(frame, length)));
        }
        return frames;
    }

    private void deliver(List<byte[]> frames) {
        frames.forEach(frame -> flow.arrived(frame, frame.length, System.nanoTime()));
    }
}
