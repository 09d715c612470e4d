package org.cep.appliance.status;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.appliance.port.PortState;
import org.cep.core.alarm.Alarm;
import org.cep.core.datapath.Bridge;
import org.cep.core.envelope.Drop;

/** Raises an alarm while something that should never happen keeps happening, and for a while afterwards. */
public final class DropAlarms {
    static final int HOLD_SECONDS = 60;

    private final Map<Alarm.Kind, Long> counts = new EnumMap<>(Alarm.Kind.class);
    private final Map<Alarm.Kind, Long> roseNanos = new EnumMap<>(Alarm.Kind.class);

    public List<Alarm> observe(Bridge bridge, List<PortState> ports, long nowNanos) {
        // Where the stage lets a frame through all the same, its tag has still failed.
        long failed = bridge.count(Drop.BAD_TAG)
                + bridge.count(Drop.BAD_SIGNATURE)
                + bridge.inbound().spared().count(Drop.BAD_TAG);
        long missed = ports.stream().mapToLong(PortState::kernelDrops).sum();
        long forged = bridge.count(Drop.BAD_SUBSCRIBER_TAG)
                + bridge.inbound().spared().count(Drop.BAD_SUBSCRIBER_TAG);
        return Stream.of(
                        watch(Alarm.Kind.TAGS_FAILING, failed, "frames failed their tag or signature", nowNanos),
                        watch(
                                Alarm.Kind.INSIDER_FORGING,
                                forged,
                                "one who holds a publisher's key forged its frames",
                                nowNanos),
                        watch(
                                Alarm.Kind.TAGS_SHARED,
                                bridge.outbound().sharedTagFrames(),
                                "GOOSE or SV was sent to too many CEPs for a tag each",
                                nowNanos),
                        watch(Alarm.Kind.KERNEL_DROPS, missed, "frames were not read in time", nowNanos))
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<Alarm> watch(Alarm.Kind kind, long count, String what, long nowNanos) {
        if (count > counts.getOrDefault(kind, 0L)) {
            counts.put(kind, count);
            roseNanos.put(kind, nowNanos);
        }
        return Stream.ofNullable(roseNanos.get(kind))
                .filter(rose -> nowNanos - rose < TimeUnit.SECONDS.toNanos(HOLD_SECONDS))
                .map(_ -> new Alarm(kind, what + " in the last " + HOLD_SECONDS + " s"));
    }
}
