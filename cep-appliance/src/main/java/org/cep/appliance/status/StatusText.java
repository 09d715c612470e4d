package org.cep.appliance.status;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.host.cli.Table;

/** The status for people. Tables with nothing in them are left out. */
public final class StatusText {
    private StatusText() {}

    public static String of(Status status) {
        KeyingStatus keying = status.keying();
        Table alarms = new Table("ALARM", "DETAIL");
        status.alarms()
                .forEach(alarm -> alarms.row(alarm.kind().label(), alarm.detail())
                        .row("", "-> " + alarm.kind().consequence()));
        Table ports = new Table("PORT", "LINK", "MTU");
        status.ports()
                .forEach(port -> ports.row(port.name(), port.open() && port.carrier() ? "up" : "down", port.mtu()));
        Table peers = new Table("PEER", "CONTROL", "CONNECTED", "HAS OUR KEYS", "WE HAVE ITS");
        keying.peers()
                .forEach(peer -> peers.row(
                        peer.name(),
                        peer.control(),
                        yes(peer.connected()),
                        yes(peer.sending()),
                        yes(peer.receiving())));
        Table streams = new Table("STREAM", "ROLE", "STAGE", "NOW");
        status.streams()
                .forEach(stream -> streams.row(
                        stream.policy().name(),
                        stream.sending() == null ? "subscriber" : "publisher",
                        stream.stage(),
                        Status.treatment(stream)));
        Table rules = new Table("RULE", "HITS");
        status.ruleHits().forEach(rules::row);
        String summary = """
                %s on bus %s: %s
                Stage %s, directory %d, authority %s, %d rekeys
                Frames: %s
                """.formatted(
                        status.membership().name(),
                        status.membership().bus(),
                        status.ready() ? "ready" : "not ready (" + status.whyNotReady() + ")",
                        status.keys().stage(),
                        keying.directorySerial(),
                        keying.authorityConnected() ? "connected" : "not connected",
                        keying.rekeys(),
                        status.frames().entrySet().stream()
                                .map(count -> count.getValue() + " " + count.getKey())
                                .collect(Collectors.joining(", ")));
        return summary
                + Stream.of(
                                alarms,
                                ports,
                                peers,
                                streams,
                                drops("DROPPED", status.dropped()),
                                drops("WOULD DROP", status.spared()),
                                rules)
                        .filter(table -> !table.isEmpty())
                        .map(table -> "\n" + table)
                        .collect(Collectors.joining());
    }

    private static String yes(boolean fact) {
        return fact ? "yes" : "no";
    }

    private static Table drops(String heading, List<Status.Dropped> all) {
        Table table = new Table(heading, "FRAMES", "LAST FROM", "WHY");
        all.stream()
                .filter(drops -> drops.count() > 0)
                .forEach(drops -> table.row(
                        drops.reason().label(),
                        drops.count(),
                        drops.lastSource().map(MacAddress::toString).orElse("-"),
                        drops.reason().meaning()));
        return table;
    }
}
