package org.cep.appliance.status;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.port.PortState;
import org.cep.appliance.tuning.RealTime;
import org.cep.appliance.tuning.Scheduling;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.control.Message;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.host.cli.Table;
import org.cep.host.linux.KernelClock;

/** The status for people, with what is wrong at the top. Tables with nothing in them are left out. */
public final class StatusText {

    private StatusText() {}

    public static String of(Status status) {
        Table rules = new Table("RULE", "HITS");
        status.ruleHits().forEach(rules::row);

        return summary(status)
                + status.settings().summary().map(line -> line + "\n").orElse("")
                + PathText.summary(status)
                + (status.realTime() == RealTime.REFUSED
                        ? "Warning: " + RealTime.REFUSAL + "\n-> " + Scheduling.FIX + "\n"
                        : "")
                + Stream.of(
                                StreamText.troubles(status),
                                alarms(status.alarms()),
                                StreamText.streams(status),
                                drops("DROPPED", routine(status.dropped(), false)),
                                drops("WOULD DROP", status.spared()),
                                drops("FILTERED", routine(status.dropped(), true)),
                                rules,
                                protection(status.settings()),
                                ports(status.ports()),
                                peers(status.keying()),
                                keys(status))
                        .filter(table -> !table.isEmpty())
                        .map(table -> "\n" + table)
                        .collect(Collectors.joining());
    }

    private static String summary(Status status) {
        KeyingStatus keying = status.keying();
        return """
                %s on bus %s: %s%s
                Stage %s, directory %d, authority %s, %d rekeys
                Frames: %s
                """.formatted(
                status.membership().name(),
                status.membership().bus(),
                status.ready() ? "ready" : "not ready (" + status.whyNotReady() + ")",
                status.alarms().isEmpty()
                        ? ""
                        : ", " + status.alarms().size() + (status.alarms().size() == 1 ? " alarm" : " alarms"),
                status.table().stage(),
                keying.directorySerial(),
                authority(keying),
                keying.rekeys(),
                status.frames().entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(Collectors.joining(", ")));
    }

    private static String authority(KeyingStatus keying) {
        if (keying.authorityWireVersion() != Message.VERSION) {
            return "not connected (wire version " + keying.authorityWireVersion() + ")";
        }
        return keying.authorityConnected() ? "connected" : "not connected";
    }

    private static Table alarms(List<Alarm> alarms) {
        Table table = new Table("ALARM", "DETAIL");
        alarms.stream()
                .collect(Collectors.groupingBy(Alarm::kind, LinkedHashMap::new, Collectors.toList()))
                .forEach((kind, ofKind) -> {
                    for (Alarm alarm : ofKind) {
                        table.row(kind.label(), alarm.detail());
                        alarm.attack().ifPresent(attack -> table.row("", count(attack)));
                    }
                    table.row("", "-> " + kind.consequence()).row("", "-> " + kind.advice());
                });
        return table;
    }

    private static String count(Attack attack) {
        long now = KernelClock.rawNanos();
        return attack.frames() + " frames, " + attack.delivered() + " delivered, the first "
                + age(now - attack.firstNanos()) + " ago and the last " + age(now - attack.lastNanos()) + " ago";
    }

    private static List<Status.Dropped> routine(List<Status.Dropped> all, boolean wanted) {
        return all.stream()
                .filter(drops -> drops.reason().isRoutine() == wanted)
                .toList();
    }

    private static Table drops(String heading, List<Status.Dropped> all) {
        Table table = new Table(heading, "FRAMES", "LAST FROM", "WHY");
        all.stream()
                .filter(drops -> drops.count() > 0)
                .forEach(drops -> table.row(
                                drops.reason().label(),
                                drops.count(),
                                drops.lastSource().map(MacAddress::toString).orElse("-"),
                                drops.reason().meaning())
                        .row("", "", "", "-> " + drops.reason().advice()));
        return table;
    }

    private static Table protection(EffectiveConfig settings) {
        Table table = new Table("PROTECTION", "FROM", "VALUE");
        if (!settings.central().isEmpty()) {
            settings.protection().forEach(setting -> table.row(setting.key(), setting.origin(), setting.value()));
        }
        return table;
    }

    private static Table ports(List<PortState> ports) {
        Table table = new Table("PORT", "LINK", "MTU");
        ports.forEach(port -> table.row(port.name(), port.open() && port.carrier() ? "up" : "down", port.mtu()));
        return table;
    }

    private static Table peers(KeyingStatus keying) {
        Table table = new Table(
                "PEER", "CONTROL", "CONNECTED", "HAS OUR KEYS", "WE HAVE ITS", "KEM", "IDENTITY", "MAX DELAY");
        keying.peers()
                .forEach(peer -> table.row(
                        peer.name(),
                        peer.control(),
                        peer.wireVersion() == Message.VERSION
                                ? yes(peer.connected())
                                : "no: wire version " + peer.wireVersion(),
                        yes(peer.sending()),
                        yes(peer.receiving()),
                        peer.kem().isEmpty() ? "-" : peer.kem(),
                        peer.identity(),
                        Math.ceilDiv(peer.delayLimitNanos(), 1_000_000) + " ms"));
        return table;
    }

    private static Table keys(Status status) {
        Table table = new Table("KEY FOR", "USE", "ALGORITHM", "AGE", "ID");
        Map<Long, String> names = status.streamNames();
        status.keying()
                .keys()
                .forEach(key -> table.row(
                        Status.covered(key.scope(), names),
                        !key.own()
                                ? "opens from " + key.peer()
                                : key.peer().isEmpty() ? "seals" : "seals to " + key.peer(),
                        key.algorithm(),
                        age(key.ageNanos()),
                        HexFormat.of().toHexDigits(key.id())));
        return table;
    }

    static String age(long nanos) {
        long seconds = nanos / 1_000_000_000;
        if (seconds < 2) {
            return nanos / 1_000_000 + " ms";
        }
        if (seconds < 120) {
            return seconds + " s";
        }
        return seconds < 7200
                ? seconds / 60 + " min"
                : seconds < 172_800 ? seconds / 3600 + " h" : seconds / 86_400 + " d";
    }

    private static String yes(boolean fact) {
        return fact ? "yes" : "no";
    }
}
