package org.cep.system.retrofit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.system.retrofit.ThreeBays.Q1;
import static org.cep.system.retrofit.ThreeBays.Q2;
import static org.cep.system.retrofit.ThreeBays.TRIP_1;
import static org.cep.system.retrofit.ThreeBays.TRIP_2;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Cable;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Parallel;
import org.cep.core.frame.Frame;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.wire.WireWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A doubly attached relay and one behind a RedBox, on one bus. The test is the LANs and the RedBox. */
class MixedPrpIT {
    private static final int MTU = 1506;

    private final Lab lab = Lab.withManagementNetwork();
    private final Map<Integer, Box> doubly = Map.of(Prp.LAN_A, box("q1-a", Q1), Prp.LAN_B, box("q1-b", Q1));
    private final Box singly = box("q2", Q2);

    private int number;
    private int redBoxSequence;

    @AfterEach
    void close() {
        lab.close();
    }

    @Test
    void tripsAndFullSizeFramesArriveOnceOverEitherLanOrBoth() {
        lab.authority().awaitListening();
        lab.authority().command("import-scl", ThreeBays.SCD).output();
        Parallel.forEach(lab.boxes(), box -> {
            String ied = box.equals(singly) ? Q2 : Q1;
            String lan = box.equals(singly) ? "both" : box.name().substring(3);
            box.enroll(lab.authority()
                    .command("invite", box.name(), "--lan", lan, "--ied", ied, "--device", ThreeBays.mac(ied))
                    .output());
        });
        lab.boxes().forEach(box -> box.daemon().start());
        lab.boxes().forEach(Box::awaitReady);

        for (List<Integer> lans : List.of(
                List.of(Prp.LAN_A, Prp.LAN_B), List.of(Prp.LAN_A), List.of(Prp.LAN_B), List.of(Prp.LAN_B, Prp.LAN_A))) {
            fromDoublyAttached(TRIP_1.frame(++number), 1, lans);
            fromDoublyAttached(fullSize(Q1, Q2), 2, lans);
            fromBehindTheRedBox(TRIP_2.frame(++number), 1, lans);
            fromBehindTheRedBox(fullSize(Q2, Q1), 2, lans);
        }
        fromDoublyAttached(TRIP_1.frame(++number), 1, List.of(Prp.LAN_A));
        assertThat(singly.status().dropped()).containsOnlyKeys("duplicate");
    }

    /** The envelopes show no trailer, so a RedBox passes them all. A second copy would be taken for the next frame. */
    private void fromDoublyAttached(byte[] frame, int pieces, List<Integer> lans) {
        int sequence = ++number;
        doubly.forEach((lan, box) -> box.device().send(Prp.withTrailer(frame, sequence, lan)));
        Map<Integer, List<byte[]>> sent = Map.of(
                Prp.LAN_A,
                doubly.get(Prp.LAN_A).wire().take(pieces),
                Prp.LAN_B,
                doubly.get(Prp.LAN_B).wire().take(pieces));
        assertThat(sent.values())
                .allSatisfy(envelopes -> assertThat(envelopes)
                        .noneMatch(envelope ->
                                PrpTrailer.read(new Frame().wrap(envelope, envelope.length)) != Frame.ABSENT));
        lans.forEach(lan -> sent.get(lan).forEach(singly.wire()::send));
        assertThat(singly.device().take(1)).containsExactly(Prp.withTrailer(frame, sequence, lans.getFirst()));
    }

    /** Both copies reach the device under one sequence number, by which it discards the second. */
    private void fromBehindTheRedBox(byte[] frame, int pieces, List<Integer> lans) {
        singly.device().send(frame);
        for (byte[] envelope : singly.wire().take(pieces)) {
            redBoxSequence++;
            lans.forEach(lan -> doubly.get(lan).wire().send(Prp.withTrailer(envelope, redBoxSequence, lan)));
        }
        lans.forEach(lan -> assertThat(doubly.get(lan).device().take(1))
                .containsExactly(Prp.withTrailer(frame, redBoxSequence, lan)));
    }

    private byte[] fullSize(String from, String to) {
        return ByteBuffer.allocate(1514)
                .put(new WireWriter()
                        .u48(ThreeBays.mac(to).bits())
                        .u48(ThreeBays.mac(from).bits())
                        .toArray())
                .putShort((short) 0x88B6)
                .putInt(++number)
                .array();
    }

    private Box box(String name, String ied) {
        Box box = lab.addBox(name, ThreeBays.behind(ied).withProtection("max-delay: 1m"));
        box.busCable().block();
        for (Cable cable : List.of(box.deviceCable(), box.busCable())) {
            Invocation.of("ip", "link", "set", "dev", cable.outerEnd(), "mtu", MTU)
                    .output();
            cable.tap()
                    .recordOnly(frame -> frame.source() == ThreeBays.mac(Q1).bits()
                            || frame.source() == ThreeBays.mac(Q2).bits());
        }
        return box;
    }
}
