package org.cep.appliance.status;

import static org.cep.host.cli.Json.object;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keying.StreamTable;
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
                        "stage",
                        status.keys().stage(),
                        "ready",
                        status.ready(),
                        "warm",
                        status.warm(),
                        "rekeys",
                        keying.rekeys(),
                        "directorySerial",
                        keying.directorySerial(),
                        "authorityConnected",
                        keying.authorityConnected(),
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
                        "rules",
                        status.ruleHits().entrySet().stream()
                                .map(rule -> object("name", rule.getKey(), "hits", rule.getValue()))
                                .toList(),
                        "peers",
                        keying.peers().stream().map(StatusJson::peer).toList(),
                        "alarms",
                        status.alarms().stream()
                                .map(alarm -> object("kind", alarm.kind().label(), "detail", alarm.detail()))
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
                peer.receiving());
    }

    private static Map<String, Long> counts(List<Status.Dropped> drops) {
        Map<String, Long> counts = new LinkedHashMap<>();
        drops.forEach(dropped -> counts.put(dropped.reason().label(), dropped.count()));
        return counts;
    }

    private static Map<String, @Nullable Object> stream(StreamTable.Entry stream) {
        return object(
                "name",
                stream.policy().name(),
                "role",
                stream.sending() == null ? "subscriber" : "publisher",
                "stage",
                stream.stage(),
                "treatment",
                Status.treatment(stream));
    }
}
