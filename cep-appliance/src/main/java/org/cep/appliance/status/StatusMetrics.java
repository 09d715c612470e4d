package org.cep.appliance.status;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.KeyStatus;
import org.cep.core.meter.Flow;
import org.cep.host.http.Metrics;

/** The status for Prometheus. No label takes its value from a dropped frame, so a forger cannot add series. */
public final class StatusMetrics {
    private StatusMetrics() {}

    public static Metrics of(Status status) {
        Metrics metrics = new Metrics();
        KeyingStatus keying = status.keying();
        metrics.gauge("cep_info", "Who this CEP is.")
                .sample(
                        1,
                        "name",
                        status.membership().name(),
                        "bus",
                        status.membership().bus(),
                        "stage",
                        status.table().stage().toString(),
                        "release",
                        Status.RELEASE);
        metrics.gauge("cep_ready", "Whether it is warm and keyed with every peer.")
                .sample(status.ready());
        metrics.gauge("cep_authority_link_up", "Whether the authority is connected.")
                .sample(keying.authorityConnected());
        metrics.gauge("cep_kernel_path_up", "Whether the kernel path is on.")
                .sample(status.whyNoKernelPath().isEmpty());
        metrics.gauge("cep_directory_serial", "The directory in force.").sample(keying.directorySerial());
        metrics.counter("cep_rekeys_total", "Own keys replaced.").sample(keying.rekeys());
        metrics.gauge("cep_key_age_seconds", "The age of the oldest own key.")
                .sample(keying.keys().stream()
                                .filter(KeyStatus::own)
                                .mapToLong(KeyStatus::ageNanos)
                                .max()
                                .orElse(0)
                        / 1e9);
        metrics.gauge("cep_alarms", "Alarms that stand, by kind.");
        for (Alarm.Kind kind : Alarm.Kind.values()) {
            metrics.sample(
                    status.alarms().stream()
                            .filter(alarm -> alarm.kind() == kind)
                            .count(),
                    "kind",
                    kind.label());
        }
        metrics.gauge("cep_port_up", "Whether the port is open and has a link.");
        status.ports().forEach(port -> metrics.sample(port.open() && port.carrier(), "port", port.name()));
        metrics.gauge("cep_peer_connected", "Whether the peer's control connection is up.");
        keying.peers().forEach(peer -> metrics.sample(peer.connected(), "peer", peer.name()));
        metrics.gauge("cep_peer_keyed", "Whether there are keys with the peer, both ways.");
        keying.peers().forEach(peer -> metrics.sample(peer.sending() && peer.receiving(), "peer", peer.name()));
        addFrames(metrics, status);
        addStreams(metrics, status);
        return metrics;
    }

    private static void addFrames(Metrics metrics, Status status) {
        metrics.counter("cep_frames_total", "Frames that passed, by treatment.");
        status.frames().forEach((treatment, count) -> metrics.sample(count, "treatment", treatment));
        metrics.counter("cep_dropped_frames_total", "Frames dropped, by reason.");
        status.dropped()
                .forEach(drops ->
                        metrics.sample(drops.count(), "reason", drops.reason().label()));
        metrics.counter("cep_spared_frames_total", "Frames that enforcing would have dropped, by reason.");
        status.spared()
                .forEach(drops ->
                        metrics.sample(drops.count(), "reason", drops.reason().label()));
        metrics.counter("cep_rule_hits_total", "Frames that matched each rule.");
        status.ruleHits().forEach((rule, hits) -> metrics.sample(hits, "rule", rule));
    }

    private static void addStreams(Metrics metrics, Status status) {
        // Names that differ only in unprintable bytes would repeat a series, which spoils a whole scrape.
        Map<List<String>, StreamStatus> streams = new LinkedHashMap<>();
        status.flows().stream()
                .filter(stream -> !stream.isStray())
                .forEach(stream -> streams.putIfAbsent(labels(stream), stream));
        metrics.counter("cep_stream_frames_total", "Frames of the stream that passed.");
        streams.forEach((labels, stream) -> sample(metrics, stream.flow().frames(), labels));
        metrics.gauge("cep_stream_quiet_seconds", "The time since the stream's last frame, if it has had one.");
        streams.forEach((labels, stream) ->
                stream.flow().quietNanos().ifPresent(quiet -> sample(metrics, quiet / 1e9, labels)));
        metrics.gauge("cep_stream_lost", "Whether the stream is due and missing.");
        streams.forEach((labels, stream) -> sample(metrics, stream.flow().lost() ? 1 : 0, labels));
        metrics.gauge("cep_stream_stopped_by", "For a stream that is not flowing, the reason for its latest drop.");
        streams.forEach((labels, stream) -> stream.stoppedBy()
                .ifPresent(reason -> sample(
                        metrics,
                        1,
                        Stream.concat(labels.stream(), Stream.of("reason", reason.label()))
                                .toList())));
    }

    private static List<String> labels(StreamStatus stream) {
        Flow flow = stream.flow();
        return List.of(
                "stream", flow.name(),
                "direction", stream.direction(),
                "type", flow.type(),
                "destination", flow.address().destination().toString(),
                "appid", stream.appId());
    }

    private static void sample(Metrics metrics, Number value, List<String> labels) {
        metrics.sample(value, labels.toArray(String[]::new));
    }
}
