package org.cep.bench.demo;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.DeliveryCheck;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Text;

/**
 * What became of a capture's frames.
 *
 * @param guessed how many frames had no destination in the file
 */
public record ReplayReport(
        Path file,
        String algorithm,
        DataPath path,
        long frames,
        long guessed,
        List<Side> sides,
        Map<Obstacle, Unsent> unsent) {
    private static final int HOSTS_SHOWN = 3;

    /** One CEP: the frames that started behind it, and its own counters. */
    public record Side(
            String name,
            List<MacAddress> hosts,
            DeliveryCheck.Totals totals,
            long sealed,
            SortedMap<String, Long> dropped) {}

    /** How many frames met one obstacle, and the number of the first. */
    public record Unsent(long count, long first) {
        Unsent plus(Unsent later) {
            return new Unsent(count + later.count, first);
        }
    }

    public DeliveryCheck.Totals totals() {
        return sides.stream()
                .map(Side::totals)
                .reduce(DeliveryCheck.Totals::plus)
                .orElseThrow();
    }

    /** Whether something was sent, and all of that arrived with the same bytes, once and in order. */
    public boolean intact() {
        DeliveryCheck.Totals totals = totals();
        return totals.sent() > 0 && totals.lost() == 0 && totals.unexpected() == 0;
    }

    public List<String> screen() {
        DeliveryCheck.Totals totals = totals();
        List<String> lines = new ArrayList<>();
        lines.add(Text.printable(file.toString()) + ": " + number(frames) + " frames");
        lines.add("Protection: " + algorithm + ". Path: " + path + ".");
        if (guessed > 0) {
            lines.add("A Linux cooked capture has no destinations, so " + number(guessed) + " frames were sent to the");
            lines.add("usual group address of their protocol, or to the broadcast address.");
        }
        for (Side side : sides) {
            lines.add("");
            lines.add("Behind the " + side.name() + ": " + hosts(side.hosts()));
            if (side.totals().sent() > 0) {
                lines.add("  %s sent, %s delivered, %s lost"
                        .formatted(
                                number(side.totals().sent()),
                                number(side.totals().delivered()),
                                number(side.totals().lost())));
            }
            Reasons.lines(side.dropped()).forEach(reason -> lines.add("  its CEP dropped " + reason));
        }
        if (!unsent.isEmpty()) {
            lines.add("");
            lines.add("Not sent:");
            unsent.forEach((obstacle, some) -> lines.add(
                    "  %s (first: frame %d): %s".formatted(number(some.count()), some.first(), obstacle.meaning())));
        }
        lines.add("");
        lines.add(verdict(totals));
        return lines;
    }

    private String verdict(DeliveryCheck.Totals totals) {
        if (totals.sent() == 0) {
            return "FAIL: no frame of this capture could be sent.";
        }
        if (!intact()) {
            return "FAIL: %s frames did not arrive intact, and %s arrived altered, twice or late."
                    .formatted(number(totals.lost()), number(totals.unexpected()));
        }
        return "PASS: %s of %s frames were sent, and each arrived byte for byte, once and in order."
                .formatted(number(totals.sent()), number(frames));
    }

    private static String hosts(List<MacAddress> hosts) {
        String shown =
                hosts.stream().limit(HOSTS_SHOWN).map(MacAddress::toString).collect(Collectors.joining(", "));
        int more = hosts.size() - HOSTS_SHOWN;
        return hosts.isEmpty() ? "a listener" : more > 0 ? shown + " and " + more + " more" : shown;
    }

    private static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
