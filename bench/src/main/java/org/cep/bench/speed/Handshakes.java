package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Host;
import org.cep.bench.lab.Lab;
import org.cep.bench.report.Distribution;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Kem;
import org.cep.core.wire.Link;

/** Our whole handshake, with each KEM over each link. */
record Handshakes(Stopwatch stopwatch, int slowRounds, Consumer<String> progress) {
    private static final int LONGEST_SECONDS = 60;

    private record Trial(Kem kem, LinkSpeed link) {
        boolean isFeasible() {
            return link.secondsFor(
                            kem.profile().publicKeyLength() + kem.profile().outputLength())
                    < LONGEST_SECONDS;
        }
    }

    Section run(List<Kem> kems, List<LinkSpeed> links) {
        List<Trial> trials = kems.stream()
                .flatMap(kem -> links.stream().map(link -> new Trial(kem, link)))
                .filter(Trial::isFeasible)
                .toList();
        Map<Trial, Row> rows = new ConcurrentHashMap<>();
        try (Lab lab = links.stream().anyMatch(LinkSpeed::isShaped) ? Lab.open() : null;
                ExecutorService threads = Executors.newCachedThreadPool()) {
            List<Runnable> slow = new ArrayList<>();
            Set<Kem> warm = new HashSet<>();
            for (Trial trial : trials) {
                Host host = lab != null && trial.link.isShaped() ? shapedHost(lab, trial.link) : null;
                HandshakePair pair = new HandshakePair(trial.kem, threads);
                if (trial.link.isSlow()) {
                    if (!warm.contains(trial.kem)) {
                        stopwatch.warm(_ -> pair.run(null, trial.link));
                    }
                    slow.add(() -> rows.put(trial, slowly(trial, pair, requireNonNull(host))));
                } else {
                    progress.accept("  a handshake with " + trial.kem.name() + ", " + trial.link);
                    Stopwatch.Laps laps =
                            stopwatch.repeat(round -> round.of("handshake").record(pair.run(host, trial.link)));
                    rows.put(trial, row(trial, pair, laps.of("handshake")));
                }
                warm.add(trial.kem);
            }
            if (!slow.isEmpty()) {
                progress.accept("  " + slow.size() + " slow links, side by side");
            }
            slow.stream().map(threads::submit).toList().forEach(Await::result);
        }
        return Section.of(
                "Our whole handshake",
                trials.stream().map(trial -> requireNonNull(rows.get(trial))).toList(),
                "It runs from TCP's first packet to the confirmation, through the product's keying code, with the default identity keys.",
                "A shaped link is one tbf queue for both directions, with an MTU of 1500 and no other delay. Bytes leave out TCP's and IP's.",
                "On a slow link TCP also resends segments that were only late.",
                "Limits are off here. A real CEP gives up on a handshake after %d s, and takes no message over %d KiB from a stranger."
                        .formatted(Duration.ofNanos(Timing.HANDSHAKE_NANOS).toSeconds(), Link.STRANGER_LIMIT >> 10),
                "A KEM is left out on a link where its key and ciphertext alone would take over " + LONGEST_SECONDS
                        + " s.");
    }

    private static Host shapedHost(Lab lab, LinkSpeed link) {
        Host host = lab.addBox("link" + lab.boxes().size(), BoxSettings.DEFAULT).host();
        link.shape(host);
        return host;
    }

    private Row slowly(Trial trial, HandshakePair pair, Host host) {
        Distribution times = new Distribution();
        for (int round = 0; round < slowRounds; round++) {
            times.record(pair.run(host, trial.link));
        }
        return row(trial, pair, times)
                .figure("resentSegments", "Segments resent", resent(host) / (double) slowRounds, 1);
    }

    /** The file has a line of names and a line of figures for each protocol. */
    private static long resent(Host host) {
        List<List<String>> tcp = host.run("cat", "/proc/net/snmp")
                .lines()
                .filter(line -> line.startsWith("Tcp:"))
                .map(line -> List.of(line.split(" ")))
                .toList();
        return Long.parseLong(tcp.getLast().get(tcp.getFirst().indexOf("RetransSegs")));
    }

    private static Row row(Trial trial, HandshakePair pair, Distribution times) {
        boolean fits = trial.kem.profile().publicKeyLength() < Link.STRANGER_LIMIT;
        boolean inTime = times.median() * 1000 < Timing.HANDSHAKE_NANOS;
        return new Row()
                .text("kem", "KEM", trial.kem.name())
                .text("link", "Link", trial.link)
                .count("bytes", "Bytes", pair.bytes())
                .figure("bytesAloneMillis", "Bytes alone, ms", 1000 * trial.link.secondsFor(pair.bytes()), 1)
                .figure("medianMillis", "Median, ms", times.median() / 1000, 2)
                .figure("maxMillis", "Max, ms", times.max() / 1000, 2)
                .count("rounds", "Rounds", times.count())
                .text("withinLimits", "Within limits", fits && inTime ? "yes" : "no");
    }
}
