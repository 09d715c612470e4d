package org.cep.appliance.status;

import static org.cep.host.cli.Json.object;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.meter.Flow;
import org.cep.core.table.StreamRow;
import org.cep.host.cli.Json;
import org.jspecify.annotations.Nullable;

/** The status for programs. Fields may be added; none is removed or changes its meaning. */
public final class StatusJson {
    private static final int VERSION = 1;

    private StatusJson() {}

    public static String of(Status status) {

        KeyingStatus keying = status.keying();
        return Json.write(object(
                        "version",
                        VERSION,
                        "name",
                        status.membership().name(),
                        "bus",
                        status.membership().bus(),
                        "release",
                        Status.RELEASE,
                        "stage",
                        status.table().stage(),
                        "ready",
                        status.ready(),
                        "warm",
                        status.warm(),
                        "realTime",
                        status.realTime(),
                        "rekeys",
                        keying.rekeys(),
                        "directorySerial",
                        keying.directorySerial(),
                        "authorityConnected",
                        keying.authorityConnected(),
                        "authorityWireVersion",
                        keying.authorityWireVersion(),
                        "ports",
                        status.ports().stream()
                                .map(port -> object(
                                        "name",
                                        port.name(),
                                        "open",
                                        port.open(),
                                        "carrier",
                                        port.carrier(),
                                        "mtu",
                                        port.mtu()))
                                .toList(),
                        "frames",
                        status.frames(),
                        "dropped",
                        counts(status.dropped()),
                        "wouldDrop",
                        counts(status.spared()),
                        "streams",
                        status.streams().stream().map(StatusJson::stream).toList(),
                        "flows",
                        status.flows().stream().map(StatusJson::flow).toList(),
                        "keys",
                        keys(status),
                        "rules",
                        status.ruleHits().entrySet().stream()
                                .map(rule -> object("name", rule.getKey(), "hits", rule.getValue()))
                                .toList(),
                        "peers",
                        keying.peers().stream().map(StatusJson::peer).toList(),
                        "alarms",
                        status.alarms().stream()
                                .map(alarm -> object(
                                        "kind",
                                        alarm.kind().label(),
                                        "detail",
                                        alarm.detail(),
                                        "advice",
                                        alarm.kind().advice()))
                                .toList()))
                + "\n";
    }

    private static Map<String, @Nullable Object> peer(KeyingStatus.PeerStatus peer) {
        return object(
                "name",
                peer.name(),
                "control",
                peer.control(),
                "connected",
                peer.connected(),
                "sending",
                peer.sending(),
                "receiving",
                peer.receiving(),
                "kem",
                peer.kem(),
                "identity",
                peer.identity(),
                "wireVersion",
                peer.wireVersion(),
                "delayLimitMillis",
                Math.ceilDiv(peer.delayLimitNanos(), 1_000_000));
    }

    private static Map<String, Long> counts(List<Status.Dropped> drops) {
        Map<String, Long> counts = new LinkedHashMap<>();
        drops.forEach(dropped -> counts.put(dropped.reason().label(), dropped.count()));
        return counts;
    }

    private static Map<String, @Nullable Object> stream(StreamRow stream) {
        return object(
                "name",
                stream.policy().name(),
                "role",
                stream.route() == null ? "subscriber" : "publisher",
                "stage",
                stream.stage(),
                "treatment",
                Status.treatment(stream));
    }

    private static Map<String, @Nullable Object> flow(StreamStatus stream) {
        Flow flow = stream.flow();
        return object(
                "name",
                flow.name(),
                "direction",
                stream.direction(),
                "type",
                flow.type(),
                "destination",
                flow.address().destination(),
                "appid",
                stream.appId(),
                "source",
                flow.source().orElse(null),
                "inPolicy",
                flow.entry().isPresent(),
                "state",
                flow.state(),
                "lost",
                flow.lost(),
                "trouble",
                stream.trouble(),
                "algorithm",
                stream.algorithm(),
                "frames",
                flow.frames(),
                "framesPerSecond",
                Math.round(flow.framesPerSecond() * 100) / 100.0,
                "quietMillis",
                flow.quietNanos().isPresent() ? flow.quietNanos().getAsLong() / 1_000_000 : null,
                "lastDrop",
                flow.lastDrop()
                        .map(drop -> object(
                                "reason",
                                drop.reason().label(),
                                "source",
                                drop.source(),
                                "agoMillis",
                                drop.agoNanos() / 1_000_000))
                        .orElse(null));
    }

    private static List<Map<String, @Nullable Object>> keys(Status status) {
        Map<Long, String> names = status.streamNames();
        return status.keying().keys().stream()
                .map(key -> object(
                        "id",
                        HexFormat.of().toHexDigits(key.id()),
                        "own",
                        key.own(),
                        "peer",
                        key.peer(),
                        "scope",
                        Status.covered(key.scope(), names),
                        "algorithm",
                        key.algorithm(),
                        "ageSeconds",
                        key.ageNanos() / 1_000_000_000))
                .toList();
    }
}
