package org.cep.appliance.status;

import static org.cep.host.cli.Json.object;

import java.util.LinkedHashMap;
import java.util.Map;
import org.cep.core.keying.KeyingStatus;
import org.cep.host.cli.Json;
import org.jspecify.annotations.Nullable;

/** The status for programs. Fields may be added; none is removed or changes its meaning. */
public final class StatusJson {
    private static final int VERSION = 1;

    private StatusJson() {}

    public static String of(Status status) {
        Map<String, Long> dropped = new LinkedHashMap<>();
        status.dropped().forEach(drops -> dropped.put(drops.reason().label(), drops.count()));
        KeyingStatus keying = status.keying();
        return Json.write(object(
                        "version", VERSION,
                        "name", status.membership().name(),
                        "bus", status.membership().bus(),
                        "ready", status.ready(),
                        "warm", status.warm(),
                        "rekeys", keying.rekeys(),
                        "directorySerial", keying.directorySerial(),
                        "authorityConnected", keying.authorityConnected(),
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
                        "frames", status.frames(),
                        "dropped", dropped,
                        "rules",
                                status.ruleHits().entrySet().stream()
                                        .map(rule -> object("name", rule.getKey(), "hits", rule.getValue()))
                                        .toList(),
                        "peers", keying.peers().stream().map(StatusJson::peer).toList(),
                        "alarms",
                                status.alarms().stream()
                                        .map(alarm ->
                                                object("kind", alarm.kind().label(), "detail", alarm.detail()))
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
}
