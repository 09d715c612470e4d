package org.cep.bench.demo;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.DeliveryCheck;

/** The demo's two trials side by side, and the verdict on them. */
public record DemoReport(String gooseAlgorithm, String sampleAlgorithm, DataPath path, Trial plain, Trial guarded) {
    /** Every way in which the outcome is not as promised. */
    public List<String> shortfalls() {
        List<String> found = new ArrayList<>();
        for (boolean ceps : List.of(false, true)) {
            Trial trial = ceps ? guarded : plain;
            String where = ceps ? "with CEPs, " : "without CEPs, ";
            if (trial.tripNanos().size() < trial.faults()) {
                found.add(where + "a real fault did not open the breaker");
            }
            DeliveryCheck.Totals all = trial.samples().plus(trial.goose());
            if (all.lost() > 0) {
                found.add(where + all.lost() + " frames were lost");
            }
            if (ceps && all.unexpected() > 0) {
                found.add(where + all.unexpected() + " false, repeated or late frames reached a device");
            }
            judge(trial.forgery(), ceps, where + "the forged trip").ifPresent(found::add);
            judge(trial.replay(), ceps, where + "the replayed trip").ifPresent(found::add);
        }
        if (guarded.crash() == Trial.Crash.TRIP_LOST) {
            found.add("with the CEPs' processes killed, a real fault did not open the breaker");
        }
        return found;
    }

    private static Optional<String> judge(Trial.Attack attack, boolean ceps, String what) {
        if (attack.sent() == 0) {
            return Optional.of(what + " was not sent");
        }
        if (attack.openedBreaker() == ceps) {
            return Optional.of(what + (ceps ? " opened the breaker" : " did not open the breaker"));
        }
        return ceps && attack.blockedInAll() != attack.sent()
                ? Optional.of("%s had %d frames, but the CEP counted %d"
                        .formatted(what, attack.sent(), attack.blockedInAll()))
                : Optional.empty();
    }

    public List<String> screen() {
        List<String> lines = new ArrayList<>();
        lines.add("Protection: "
                + (gooseAlgorithm.equals(sampleAlgorithm)
                        ? gooseAlgorithm
                        : gooseAlgorithm + " for GOOSE, " + sampleAlgorithm + " for samples")
                + ". Path: " + path + ".");
        lines.add("");
        lines.add(row("", "Without CEPs", "With CEPs"));
        lines.add(row("Samples sent / delivered / lost", trial -> counts(trial.samples())));
        lines.add(row("GOOSE sent / delivered / lost", trial -> counts(trial.goose())));
        lines.add(row("Real faults cleared", trial -> trial.tripNanos().size() + " of " + trial.faults()));
        lines.add(row(
                "Trip time*, median",
                trial -> millis(trial.tripNanos().get(trial.tripNanos().size() / 2))));
        lines.add(row("Trip time*, worst", trial -> millis(trial.tripNanos().getLast())));
        lines.add(row("One sample's transit, median", trial -> millis(trial.transitNanos())));
        lines.add(row("Forged trip", trial -> breaker(trial.forgery())));
        lines.add(row("Replayed trip", trial -> breaker(trial.replay())));
        lines.add(row(
                "Real fault, CEP processes killed",
                "-",
                switch (guarded.crash()) {
                    case NOT_TRIED -> "needs the kernel path";
                    case TRIP_CROSSED -> "cleared";
                    case TRIP_LOST -> "NOT CLEARED";
                }));
        lines.add("");
        lines.add("Blocked by the I/O box's CEP, from its own counters:");
        addBlocked(lines, "forged", guarded.forgery());
        addBlocked(lines, "replayed", guarded.replay());
        lines.add("");
        lines.add("* From the fault's first sample to the I/O box's command to the breaker. It");
        lines.add("  includes the relay's measuring and two trips across the bus, on this machine.");
        lines.add("");
        List<String> shortfalls = shortfalls();
        if (shortfalls.isEmpty()) {
            lines.add("PASS: with CEPs no frame was lost, and only real faults opened the breaker.");
        }
        shortfalls.forEach(shortfall -> lines.add("FAIL: " + shortfall + "."));
        return lines;
    }

    private static void addBlocked(List<String> lines, String kind, Trial.Attack attack) {
        lines.add("  of %d %s frames, %d reached the I/O box".formatted(attack.sent(), kind, attack.reached()));
        Reasons.lines(attack.blocked()).forEach(reason -> lines.add("    " + reason));
    }

    private String row(String label, Function<Trial, String> cell) {
        return row(label, cell.apply(plain), cell.apply(guarded));
    }

    private static String row(String label, String left, String right) {
        return "%-33s %-22s %s".formatted(label, left, right);
    }

    private static String counts(DeliveryCheck.Totals totals) {
        return String.format(Locale.ROOT, "%,d / %,d / %,d", totals.sent(), totals.delivered(), totals.lost());
    }

    private static String millis(long nanos) {
        return String.format(Locale.ROOT, "%.2f ms", nanos / 1e6);
    }

    private static String breaker(Trial.Attack attack) {
        return attack.openedBreaker() ? "BREAKER OPENED" : "breaker stayed closed";
    }
}
