package org.cep.core.meter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cep.core.bypass.FrameDescription;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Side;
import org.cep.core.control.Traffic;
import org.cep.core.control.TrafficReport;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;

/** Gathers both directions' samples and stream meters into a {@link TrafficReport}. Any thread may. */
public final class RecentTraffic {
    /** A loop or a ring brings a device's frame back to the bus port sooner than this. */
    private static final long ECHO_MILLIS = 1000;

    /** A longer frame may outgrow the usual MTU with its tags, and is then sent in pieces. */
    private static final int MAX_READABLE = 1500 + Frame.HEADER - Envelope.overhead(SubscriberTag.GROUPS, true);

    /** The drops that a binding, the policy or a rule can mend. */
    private static final Set<Drop> MENDABLE =
            Set.of(Drop.UNPROTECTED, Drop.UNBOUND_SOURCE, Drop.UNKNOWN_DESTINATION, Drop.FOREIGN_STREAM);

    private final BiPredicate<Side, Frame> takenByRule;
    private final long nowNanos;
    private final List<Traffic> seen = new ArrayList<>();
    private boolean complete = true;

    /** @param takenByRule whether a rule now bypasses or drops such a frame, so that no stage has a say */
    public RecentTraffic(BiPredicate<Side, Frame> takenByRule, long nowNanos) {
        this.takenByRule = takenByRule;
        this.nowNanos = nowNanos;
    }

    public RecentTraffic add(Side port, FrameSamples samples, Meters meters) {
        List<FrameSample> all = samples.read(nowNanos);
        complete &= all.stream()
                        .filter(sample -> sample.verdict() instanceof Passed)
                        .count()
                < FrameSamples.MAX_PLAIN;
        for (FrameSample sample : all) {
            Frame frame = sample.frame();
            fate(port, sample).ifPresent(fate -> add(port, frame, frame.source(), fate, sample.lastNanos()));
        }
        for (Meter meter : meters.all()) {
            Meter.Reading reading = meter.read();
            if (reading.sealed() && nowNanos - reading.lastNanos() < FrameSamples.PLAIN_KEPT_NANOS) {
                add(port, meter.sample, reading.source(), Traffic.Fate.SEALED, reading.lastNanos());
            }
        }
        return this;
    }

    /** An address that both ports have heard, as they do when a cable is moved, counts where it was heard last. */
    public TrafficReport report(long startedNanos) {
        Map<MacAddress, Long> behind = quietMillis(Side.DEVICE);
        Map<MacAddress, Long> onBus = quietMillis(Side.BUS);
        Predicate<MacAddress> isBehind = source -> behind.containsKey(source)
                && behind.get(source) - ECHO_MILLIS <= onBus.getOrDefault(source, Long.MAX_VALUE);
        List<Traffic> current = seen.stream()
                .filter(traffic -> isBehind.test(traffic.source()) == (traffic.port() == Side.DEVICE))
                .toList();
        return new TrafficReport(
                current.stream().limit(TrafficReport.MAX_TRAFFIC).toList(),
                complete && current.size() <= TrafficReport.MAX_TRAFFIC,
                (nowNanos - startedNanos) / 1_000_000);
    }

    private static Optional<Traffic.Fate> fate(Side port, FrameSample sample) {
        if (sample.verdict() instanceof Drop reason) {
            // Whatever became of a frame from the device, it shows who is there.
            return MENDABLE.contains(reason) || (port == Side.DEVICE && reason != Drop.MALFORMED)
                    ? Optional.of(Traffic.Fate.DROPPED)
                    : Optional.empty();
        }
        return Optional.of(sample.verdict() == Passed.TWINNED ? Traffic.Fate.SEALED : Traffic.Fate.PLAIN);
    }

    private void add(Side port, Frame frame, long source, Traffic.Fate fate, long lastNanos) {
        if (takenByRule.test(port, frame)) {
            return;
        }
        Match.End far = port == Side.BUS ? Match.End.SOURCE : Match.End.DESTINATION;
        seen.add(new Traffic(
                port,
                new MacAddress(source),
                new MacAddress(frame.destination()),
                frame.etherType(),
                new StreamHeader().wrap(frame).appId(),
                frame.isStream() ? FrameDescription.streamName(frame).orElse("") : FrameDescription.protocol(frame),
                FrameDescription.ipAddress(frame, far)
                        .or(() -> FrameDescription.arpAddress(frame, far))
                        .orElse(""),
                StreamHeader.apduEnd(frame) != Frame.ABSENT && !frame.hasHsrTag() && frame.length() <= MAX_READABLE,
                fate,
                Math.max(0, nowNanos - lastNanos) / 1_000_000));
    }

    private Map<MacAddress, Long> quietMillis(Side port) {
        return seen.stream()
                .filter(traffic -> traffic.port() == port)
                .collect(Collectors.toMap(Traffic::source, Traffic::quietMillis, Math::min));
    }
}
