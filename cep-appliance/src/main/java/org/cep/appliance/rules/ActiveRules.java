package org.cep.appliance.rules;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.cep.appliance.config.Allowance;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.Snapshots;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Durations;
import org.cep.host.cli.Table;

/** Puts the configured rules and the open exceptions together into the one list that both paths follow. */
public final class ActiveRules {
    static final int MAX_EXCEPTIONS = 32;

    private record Open(int number, Allowance allowance, long endNanos) {
        /** No rule in a file can have this name. */
        String name() {
            return "exception #" + number;
        }

        String outboundName() {
            return name() + " (from the device)";
        }

        long hits(Map<String, Long> byRule) {
            return byRule.getOrDefault(name(), 0L) + byRule.getOrDefault(outboundName(), 0L);
        }
    }

    private final Consumer<String> log;
    private final List<Open> exceptions = new ArrayList<>();
    private Snapshots snapshots = new Snapshots();
    private Rules file = Rules.NONE;
    private BiConsumer<Rules, Map<String, Long>> kernel = (_, _) -> {};
    private int lastNumber;

    public ActiveRules(Consumer<String> log) {
        this.log = log;
    }

    /** {@code toKernel} takes the rules, and by name the time at which each exception ends. */
    public synchronized void publishTo(Snapshots live, BiConsumer<Rules, Map<String, Long>> toKernel) {
        kernel = toKernel;
        snapshots = live;
        publish();
    }

    public synchronized void expire(long nowNanos) {
        close(open -> nowNanos - open.endNanos >= 0, "expired");
    }

    public synchronized List<Alarm> alarms() {
        return exceptions.stream()
                .map(open -> new Alarm(
                                Alarm.Kind.EXCEPTION_OPEN,
                                open.name() + " lets in plain GOOSE and SV with " + open.allowance.description())
                        .about(open.name()))
                .toList();
    }

    public synchronized void configure(Rules rules) {
        file = rules;
        publish();
    }

    /** The same exception once more gets the new time, and keeps its number and its count. */
    synchronized String open(Allowance allowance, long nowNanos) {
        Optional<Open> earlier = exceptions.stream()
                .filter(open -> open.allowance.match().equals(allowance.match()))
                .findFirst();
        if (earlier.isEmpty() && exceptions.size() == MAX_EXCEPTIONS) {
            throw new Problem(MAX_EXCEPTIONS + " exceptions are open, which is the limit; cancel one first");
        }
        earlier.ifPresent(exceptions::remove);
        Open open = new Open(
                earlier.isPresent() ? earlier.get().number : ++lastNumber,
                allowance,
                nowNanos + allowance.time().toNanos());
        exceptions.add(open);
        publish();
        String news = open.name() + " is open for " + Durations.format(allowance.time()) + ": plain GOOSE and SV with "
                + allowance.description();
        log.accept(news);
        return news + "\nTo end it sooner: cep allow --cancel " + open.number + "\n";
    }

    /** Takes a number, or "all". */
    synchronized String cancel(String which) {
        boolean all = which.equalsIgnoreCase("all");
        List<String> news = close(open -> all || which.matches("#?0*" + open.number), "was cancelled");
        if (news.isEmpty() && !all) {
            throw new Problem(
                    "no open exception has the number " + Text.quote(which) + "; cep allow --list shows them");
        }
        return news.isEmpty() ? list(0) : String.join("\n", news) + "\n";
    }

    synchronized String list(long nowNanos) {
        Map<String, Long> hits = snapshots.rules().hits();
        Table table = new Table("EXCEPTION", "TIME LEFT", "HITS", "PLAIN GOOSE AND SV WITH");
        for (Open open : exceptions) {
            String left = Durations.format(Duration.ofNanos(Math.max(0, open.endNanos - nowNanos)));
            table.row(open.number, left, open.hits(hits), open.allowance.description());
        }
        return table.isEmpty() ? "No exception is open.\n" : table.toString();
    }

    private List<String> close(Predicate<Open> due, String how) {
        List<Open> ended = exceptions.stream().filter(due).toList();
        if (ended.isEmpty()) {
            return List.of();
        }
        Map<String, Long> hits = snapshots.rules().hits();
        exceptions.removeAll(ended);
        publish();
        List<String> news = ended.stream()
                .map(open -> open.name() + " " + how + " after " + open.hits(hits) + " hits")
                .toList();
        news.forEach(log);
        return news;
    }

    private void publish() {
        List<Rule> list = new ArrayList<>();
        Map<String, Long> endNanos = new HashMap<>();
        for (Open open : exceptions) {
            Match match = open.allowance.match();
            list.add(new Rule(open.name(), Set.of(Side.BUS), open.allowance.action(), match));
            // Or a test set behind this CEP could not send another's stream.
            list.add(new Rule(open.outboundName(), Set.of(Side.DEVICE), Action.BYPASS, match));
            endNanos.put(open.name(), open.endNanos);
            endNanos.put(open.outboundName(), open.endNanos);
        }
        list.addAll(file.list());
        Rules all = exceptions.isEmpty() ? file : Rules.of(list);
        kernel.accept(all, endNanos);
        snapshots.setRules(all);
    }
}
