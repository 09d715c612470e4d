package org.cep.bench.scale;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.report.Row;
import org.cep.bench.report.Section;
import org.cep.bench.speed.Findings;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Text;

/** Fills a real authority, subscribes to it, and times changes from the start of the operator's command. */
public final class Capacity {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final double TARGET_MILLIS = 5000;

    /**
     * How much to try.
     *
     * @param steady how long the authority is watched with nothing changing
     * @param rounds of each kind of change
     */
    public record Plan(int ceps, int streams, int buses, Duration reportEvery, Duration steady, int rounds) {}

    private final Plan plan;
    private final Consumer<String> progress;
    private final List<Row> phases = new ArrayList<>();
    private final List<Row> changes = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    public Capacity(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
    }

    public Findings run() {
        progress.accept("Making " + plan.ceps + " identity keys");
        SyntheticStation utility = SyntheticStation.of(plan.ceps, plan.streams, plan.buses);
        try (Lab lab = Lab.open()) {
            Authority authority = lab.authority();
            authority.host().ip("link set lo up");
            authority.awaitListening();
            AuthorityState home = AuthorityState.at(authority.state());
            try (Database database = home.open()) {
                Phase fill = new Phase("fill", authority.daemon());
                List<StreamPolicy> policy = utility.store(database);
                database.serials()
                        .forEach((bus, serial) ->
                                authority.daemon().awaitLog("bus " + bus + " is at directory " + serial + " "));
                finish(fill, 0, Map.of());
                // What each CEP would have stored at its enrolment.
                Signer signer = home.signer();
                Map<String, SignedDirectory> held = database.directories().stream()
                        .collect(
                                Collectors.toMap(Directory::bus, directory -> SignedDirectory.sign(directory, signer)));
                SharedDirectories library = new SharedDirectories(
                        new AuthorityKey(0, signer.identity()),
                        held.values().iterator().next());
                try (SubscriberGroup audience = new SubscriberGroup(
                        authority.host(), authority.endpoint(), utility, held, library, plan.reportEvery)) {
                    audience.start();
                    during(
                            "connect",
                            authority,
                            audience,
                            () -> await(authority, "take every subscription", audience::allSubscribed));
                    during("steady", authority, audience, () -> Await.pause(plan.steady));
                    during("changes", authority, audience, () -> {
                        for (int round = 0; round < plan.rounds; round++) {
                            Invocation revoke = authority.command("revoke", "IED" + (round * plan.buses + 1));
                            change("revocation", authority, database, audience, revoke::output);
                            Invocation set = authority
                                    .command("policy", "set", policy.getFirst().name(), "--yes")
                                    .with("--algorithm", round % 2 == 0 ? "AES-256-GCM" : "default");
                            change("one stream", authority, database, audience, set::output);
                        }
                        Box box = lab.addBox("newcomer", BoxSettings.DEFAULT);
                        String token = authority
                                .command(
                                        "invite",
                                        box.name(),
                                        "--device",
                                        box.devices().getFirst(),
                                        "--bus",
                                        SyntheticStation.bus(0))
                                .output();
                        change("enrolment", authority, database, audience, () -> box.enroll(token));
                    });
                }
            }
        }
        return findings();
    }

    private void during(String name, Authority authority, SubscriberGroup audience, Runnable work) {
        Phase phase = new Phase(name, authority.daemon());
        long reportsBefore = audience.reports();
        work.run();
        finish(phase, audience.reports() - reportsBefore, audience.takeLosses());
    }

    private void finish(Phase phase, long reports, Map<String, Integer> losses) {
        phases.add(phase.finish(
                reports, losses.values().stream().mapToInt(Integer::intValue).sum()));
        losses.forEach((reason, count) -> notes.add(
                "Connections that ended during " + phase.name() + " with " + Text.quote(reason) + ": " + count + "."));
        progress.accept("  " + phase.name() + ": done");
    }

    private void change(
            String kind, Authority authority, Database database, SubscriberGroup audience, Runnable command) {
        await(authority, "take every subscription", audience::allSubscribed);
        String bus = SyntheticStation.bus(0);
        long began = System.nanoTime();
        command.run();
        long ended = System.nanoTime();
        long serial = requireNonNull(database.serials().get(bus));
        await(
                authority,
                "spread directory " + serial,
                () -> audience.arrival(bus, serial).isPresent());
        SubscriberGroup.Arrival arrival = audience.arrival(bus, serial).orElseThrow();
        double last = (arrival.nanos().getLast() - began) / 1e6;
        changes.add(new Row()
                .text("change", "Change", kind)
                .count("reached", "CEPs reached", arrival.nanos().size())
                .count("updateBytes", "Bytes to each", arrival.updateBytes())
                .figure("commandMillis", "Command ends", (ended - began) / 1e6, 0)
                .figure("firstMillis", "First CEP", (arrival.nanos().getFirst() - began) / 1e6, 0)
                .figure("lastMillis", "Last CEP", last, 0)
                .text("inTime", "Within 5 s", last <= TARGET_MILLIS ? "yes" : "no"));
        progress.accept("  " + kind + ": the last CEP had it after " + Math.round(last) + " ms");
    }

    /** Seldom, since each question takes the subscribers' thread. */
    private static void await(Authority authority, String action, BooleanSupplier done) {
        authority.daemon().await(action, () -> {
            Await.pause(POLL);
            return done.getAsBoolean();
        });
    }

    private Findings findings() {
        return new Findings(
                notes,
                List.of(
                        Section.of(
                                "One authority with %s CEPs and %s streams on %s"
                                        .formatted(
                                                plan.ceps,
                                                plan.streams,
                                                plan.buses == 1 ? "one bus" : plan.buses + " buses"),
                                phases,
                                "CPU and memory are those of cep-authority serve. The subscribers run on the same machine, on one thread, over loopback TCP.",
                                "The fill writes each bus to the database at once and ends when it is signed: nobody enrols. The dials are then spread over at least 2 s.",
                                "Each subscriber has its own address and ML-DSA-65 key. It signs its subscription, verifies the welcome, sends and checks a beat"
                                        + " each second, answers roll calls and signs reports. It has no peers, and stores nothing.",
                                "It waits 10 s to be welcomed and redials after 1 s; a CEP gives up after 3 s without a hello, and so would redial more often.",
                                "At the full rate there would be %.0f reports a second."
                                        .formatted(plan.ceps * 1e9 / plan.reportEvery.toNanos())),
                        Section.of(
                                "Changes, in milliseconds from the start of the command",
                                changes,
                                "Each goes to the CEPs of " + SyntheticStation.bus(0)
                                        + ". Every subscriber gets the announcement, asks for the update and receives all of it.",
                                "Only the first verifies the signature, applies the update and checks the digest. The others compare their bytes with the first's.")));
    }
}
