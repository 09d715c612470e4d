package org.cep.appliance.status;

import org.cep.core.control.Health;
import org.cep.core.meter.Flow;
import org.cep.core.table.StreamRow;

/** The status as the authority gets it. */
public final class StatusHealth {
    private StatusHealth() {}

    public static Health of(Status status) {
        return new Health(
                Status.RELEASE,
                status.whyNotReady(),
                status.keying().rekeys(),
                status.alarms().stream()
                        .map(alarm -> new Health.Trouble(alarm.kind().label(), alarm.detail()))
                        .toList(),
                status.dropped().stream()
                        .filter(dropped -> dropped.count() > 0)
                        .map(dropped -> new Health.Count(dropped.reason().label(), dropped.count()))
                        .toList(),
                status.flows().stream()
                        .filter(stream -> !stream.isStray())
                        .map(StatusHealth::flow)
                        .toList(),
                status.claims());
    }

    private static Health.Flow flow(StreamStatus stream) {
        Flow flow = stream.flow();
        // A slow heartbeat must not read as no traffic.
        long rate = flow.framesPerSecond() > 0 ? Math.max(1, Math.round(flow.framesPerSecond())) : 0;
        return new Health.Flow(
                flow.entry().map(StreamRow::id).orElse(0L),
                flow.name(),
                flow.sending(),
                stream.algorithm(),
                (int) Math.min(Integer.MAX_VALUE, rate),
                flow.quietNanos().isPresent() ? flow.quietNanos().getAsLong() / 1_000_000 : -1,
                flow.lost() || stream.stoppedBy().isPresent() ? stream.trouble() : "");
    }
}
