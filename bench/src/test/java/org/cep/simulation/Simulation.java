package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;

/** Everything that exists in one run. */
final class Simulation implements AutoCloseable {
    /** What a run is about. */
    enum Kind {
        FAULTS,
        POLICY_AND_FAULTS,
        RETROFIT
    }

    final Kind kind;
    final Clock clock;
    final SeededRandom random;
    final Algorithms algorithms;
    final List<Host> hosts = new ArrayList<>();
    final List<Bay> bays;
    final List<Cep> ceps = new ArrayList<>();

    /** Whether CEPs may refuse algorithms. That excuses losses, so most runs go without. */
    final boolean hasRefusals;

    final long diskLag;
    final Paths paths;
    final KeyObserver keys;
    final AuthorityHost authority;
    final Operator operator;
    final ControlAttacker controlAttacker;
    final Bus bus;
    final BusAttacker busAttacker;
    final Insider insider;
    final MessageFilter filter;
    final Traffic traffic;
    final Deliveries deliveries;

    /** How often things happened, to show that runs are not idle and excuses are not the rule. */
    final Map<String, Long> counts = new HashMap<>();

    /** Whether every stage has reached enforce, so that nothing plain may leave or get in. */
    boolean enforcing;

    /** @param chosen null to let the seed choose */
    Simulation(long seed, @Nullable Kind chosen, Algorithms algorithms, @Nullable Consumer<String> trace) {
        this.algorithms = algorithms;
        clock = new Clock(trace);
        random = new SeededRandom(seed);
        bays = IntStream.range(0, random.pick(List.of(2, 3, 3, 3, 3, 3, 4, 4, 5)))
                .mapToObj(Bay::new)
                .toList();
        kind = chosen != null
                ? chosen
                : random.oneIn(7) ? Kind.RETROFIT : random.oneIn(3) ? Kind.POLICY_AND_FAULTS : Kind.FAULTS;
        enforcing = kind != Kind.RETROFIT;
        bays.forEach(bay -> bay.bare = !enforcing);
        hasRefusals = enforcing && random.oneIn(4);
        diskLag = random.oneIn(3) ? 30 * SECOND : 20 * MILLI;
        paths = new Paths(clock, random);
        keys = new KeyObserver(clock);
        authority = new AuthorityHost(this, newHost("authority"));
        operator = new Operator(this);
        controlAttacker = new ControlAttacker(this, new Host(200, "attacker"));
        bus = new Bus(this);
        busAttacker = new BusAttacker(this);
        insider = new Insider(this);
        filter = new MessageFilter(this);
        traffic = new Traffic(this);
        deliveries = new Deliveries(this);
    }

    Host newHost(String name) {
        hosts.add(new Host(hosts.size(), name));
        return hosts.getLast();
    }

    Host hostAt(Endpoint endpoint) {
        return hosts.stream()
                .filter(host -> host.endpoint.equals(endpoint))
                .findFirst()
                .orElse(controlAttacker.host);
    }

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    @Override
    public void close() {
        authority.close();
    }
}
