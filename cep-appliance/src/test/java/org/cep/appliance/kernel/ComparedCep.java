package org.cep.appliance.kernel;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.KernelPath;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.datapath.VerdictCounts;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.meter.StreamWatch;
import org.cep.core.wire.BigEndian;
import org.jspecify.annotations.Nullable;

/** One of the two CEPs that {@link DifferentialIT} compares: its Java path, with ports that only record. */
final class ComparedCep {
    /** What a port takes beyond its MTU. */
    private static final int FRAMING = 46;

    final Bridge bridge;
    final List<String> sent = new ArrayList<>();
    private final FrameSequence sequence;
    private final SeededStation.Lasting lasting = new SeededStation.Lasting();
    private @Nullable SeededStation station;

    ComparedCep(KernelPath kernel, FrameSequence sequence) {
        this.sequence = sequence;
        bridge = Bridge.between(
                (bytes, length) -> send(bytes, length, station().deviceMtu),
                (bytes, length) -> send(bytes, length, station().busMtu),
                new SignatureQueue(Runnable::run, () -> {}),
                new SignatureQueue(Runnable::run, () -> {}),
                kernel,
                new SecureRandom());
    }

    SeededStation station() {
        return requireNonNull(station);
    }

    /** Returns the keys of the station before. The table is for the caller to put in force. */
    List<TrafficKey> nextStation(long seed, boolean mixed, long nowNanos) {
        List<TrafficKey> retired = station == null ? List.of() : station.keys;
        station = new SeededStation(seed, mixed, sequence, lasting, nowNanos);
        bridge.snapshots().setBusPort(station.busMtu, Disguises.HOST);

        return retired;
    }

    void process(Side side, byte[] frame, long nowNanos) {
        int mtu = side == Side.BUS ? station().busMtu : station().deviceMtu;
        if (frame.length > Math.min(mtu + FRAMING, Frame.MAX_LENGTH)) {
            bridge.from(side).oversized(frame);
        } else {
            bridge.from(side).process(frame.clone(), frame.length, nowNanos, nowNanos);
        }
    }

    /** Each count that is not zero, with the last source of each reason, and each rule's hits. */
    Map<String, Object> counters() {
        Map<String, Object> counters = new TreeMap<>(bridge.snapshots().rules().hits());
        for (Side side : Side.values()) {
            add(counters, side + " ", bridge.from(side).counts());
            add(counters, side + " spared ", bridge.from(side).spared());
        }
        counters.put("shared tags", bridge.outbound().sharedTagFrames());
        counters.put("counter", sequence.next());
        bridge.outbound().takeMiss().ifPresent(miss -> counters.put("missed", miss));
        return counters;
    }

    /** Frames, quiet time and last drop of the policy's streams, whose meters always find room. */
    List<String> meters(long nowNanos) {
        return Stream.of(Side.values())
                .flatMap(side -> new StreamWatch(bridge.from(side).meters(), side == Side.DEVICE)
                        .observe(station().table, false, nowNanos).stream())
                .filter(flow -> flow.entry()
                        .filter(row -> row.subscribed() || row.route() != null)
                        .isPresent())
                .map(flow -> List.of(
                                flow.name(),
                                flow.sending(),
                                flow.frames(),
                                flow.source(),
                                flow.sealed(),
                                flow.quietNanos(),
                                flow.state())
                        .toString())
                .sorted()
                .toList();
    }

    private static void add(Map<String, Object> counters, String prefix, VerdictCounts counts) {
        Layout.VERDICTS.stream()
                .filter(verdict -> counts.count(verdict) > 0)
                .forEach(verdict -> counters.put(
                        prefix + verdict,
                        counts.count(verdict)
                                + (verdict instanceof Drop reason && reason != Drop.INCOMPLETE
                                        ? " " + counts.lastSource(reason)
                                        : "")));
    }

    /** As a packet socket does, it lets an 802.1Q tag exceed the MTU. */
    private boolean send(byte[] bytes, int length, int mtu) {
        int tag = BigEndian.u16(bytes, Frame.ADDRESSES) == EtherType.VLAN ? Frame.VLAN_TAG : 0;
        return length <= mtu + Frame.HEADER + tag && sent.add(HexFormat.of().formatHex(bytes, 0, length));
    }
}
