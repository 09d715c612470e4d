package org.cep.appliance.status;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.cep.appliance.port.PortState;
import org.cep.core.envelope.Drop;
import org.cep.core.keying.Alarm;
import org.cep.core.pipeline.Bridge;

/** Raises an alarm while a kind of drop that should never happen keeps happening, and for a while afterwards. */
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
        return Stream.concat(
                        watch(Alarm.Kind.TAGS_FAILING, failed, "frames failed their tag or signature", nowNanos),
                        watch(Alarm.Kind.KERNEL_DROPS, missed, "frames were not read in time", nowNanos))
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
