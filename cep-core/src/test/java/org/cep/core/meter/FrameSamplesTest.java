package org.cep.core.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Optional;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.junit.jupiter.api.Test;

class FrameSamplesTest {
    private static final long STRANGER = 0x0200_0000_0099L;

    private final FrameSamples samples = new FrameSamples();

    @Test
    void bothDirectionsKeepWhatOnlyTheStageSpared() {
        Rig rig = new Rig();
        Cep cep = rig.enrol("relay");
        rig.change(directory ->
                directory.with(cep.binding().withRole(cep.binding().role().withStage(Stage.MONITOR))));
        rig.start();
        byte[] foreign = Frames.of(Frames.MULTICAST, STRANGER, "0806", 60);

        cep.fromDevice(foreign);
        cep.fromDevice(foreign);
        cep.fromDevice(Frames.goose(cep));
        cep.fromBus(foreign);

        assertThat(cep.bridge().outbound().samples().read(rig.now()))
                .extracting(sample -> sample.frame().source(), FrameSample::spared, FrameSample::count)
                .containsExactlyInAnyOrder(
                        tuple(STRANGER, Optional.of(Drop.UNBOUND_SOURCE), 2L),
                        tuple(cep.address(), Optional.empty(), 1L));
        assertThat(cep.bridge().inbound().samples().read(rig.now()))
                .extracting(sample -> sample.bytes().array(), FrameSample::verdict, FrameSample::spared)
                .containsExactly(tuple(foreign, Passed.PLAIN, Optional.of(Drop.UNPROTECTED)));
    }

    @Test
    void connectionsToOneServiceAreOneSample() {
        samples.record(tcp(40000, 102), Passed.PLAIN, Drop.UNPROTECTED, 5, 0);
        samples.record(tcp(40001, 102), Passed.PLAIN, Drop.UNPROTECTED, 7, 1);
        samples.record(tcp(40001, 80), Passed.PLAIN, Drop.UNPROTECTED, 1, 1);
        samples.record(tcp(40001, 22), Passed.OPENED, null, 1, 1);

        assertThat(samples.read(1))
                .extracting(FrameSample::port, FrameSample::count)
                .containsExactlyInAnyOrder(tuple(102, 12L), tuple(80, 1L));
    }

    @Test
    void floodOfOneKindHidesNoOtherAndIsForgotten() {
        for (int port = 0; port < 1000; port++) {
            samples.record(tcp(40000, port), Drop.UNPROTECTED, null, 1, 0);
        }
        samples.record(tcp(40000, 102), Drop.BAD_TAG, null, 1, 0);

        assertThat(samples.read(0))
                .hasSize(FrameSamples.MAX_PER_REASON + 1)
                .anyMatch(sample -> sample.verdict() == Drop.BAD_TAG);
        assertThat(samples.unsampled(Drop.UNPROTECTED)).isEqualTo(1000 - FrameSamples.MAX_PER_REASON);

        long later = FrameSamples.DROPS_KEPT_NANOS;
        assertThat(samples.read(later)).isEmpty();
        samples.record(tcp(40000, 999), Drop.UNPROTECTED, null, 1, later);
        assertThat(samples.read(later)).hasSize(1);
    }

    private static Lookup tcp(int from, int to) {
        String packet = "0800 4500 0028 0000 0000 4006 0000 0a000001 0a000002 %04x %04x 00000000 00000000 5010"
                .formatted(from, to);
        byte[] frame = Frames.of(STRANGER + 1, STRANGER, packet.replace(" ", ""), 60);
        return new Lookup().of(ForwardingTable.EMPTY, frame, frame.length);
    }
}
