package org.cep.bench.speed;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.bench.lab.Await;
import org.cep.core.control.Timing;
import org.cep.core.datapath.Bridge;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.frame.FrameSink;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.cli.Signals;
import org.cep.host.net.ControlNetwork;

/**
 * Many subscribers' control planes, each at an address of its own. Each has a directory of just itself and the publisher,
 * or their work would grow with the square of their number. They have a process to themselves, because collecting their
 * garbage would otherwise stop the probe and show as delay.
 */
public final class SimulatedSubscribers {
    /** From the range that is set aside for benchmarks. */
    static final String SUBNET = "198.18.0.0/16";

    static final String WAITING = "The crowd is enrolled, and waits for SIGHUP.";

    private static final int PORT = 61851;
    private static final int REHEARSED_MEMBERS = 40;
    private static final int AT_ONCE = 25;
    private static final FrameSink NOWHERE = (_, _) -> false;

    private SimulatedSubscribers() {}

    /** Enrols them in the lab authority's state folder, and switches them on at SIGHUP. Returns on a fault only. */
    public static void run(int size, Path authorityState, Endpoint publisher, Consumer<String> log) {
        CompletableFuture<Void> signalled = new CompletableFuture<>();
        CompletableFuture<Throwable> fault = new CompletableFuture<>();
        Signals.on("HUP", () -> signalled.complete(null));
        List<InMemoryCep.Card> cards = IntStream.range(0, size)
                .mapToObj(number -> InMemoryCep.Card.of(
                        number + 1, new Endpoint("198.18." + number / 250 + "." + (number % 250 + 1), PORT)))
                .toList();
        Directory directory = enrol(cards, AuthorityState.at(authorityState));
        Binding publishing = directory.bindings().stream()
                .filter(binding -> binding.control().equals(publisher))
                .findAny()
                .orElseThrow(() -> new Problem("no CEP is enrolled at " + publisher));
        Protection protection = InMemoryCep.config("").protection();

        // Real subscribers would each have a processor, so their cold code should not count against the publisher.
        var _ = new KeyedPublishers(
                Math.min(size, REHEARSED_MEMBERS),
                protection.algorithms().getFirst().name(),
                NOWHERE,
                NOWHERE);
        // They carry no frames, and a data path each would take most of a megabyte.
        Bridge unused = InMemoryCep.bridge(NOWHERE, NOWHERE);
        try (ControlNetwork network = new ControlNetwork(fault::complete)) {
            List<InMemoryCep> ceps = cards.stream()
                    .map(card -> {
                        Dialer own = network.from(card.binding().control().address());
                        Dialer dialer =
                                (to, talk) -> to.equals(publisher) ? own.dial(to, talk) : InMemoryCep.UNANSWERED;
                        var pair = InMemoryCep.Bus.of(List.of(publishing, card.binding()), directory.serial());
                        return InMemoryCep.join(card, pair, HostCiphers.TABLE, protection, dialer, unused);
                    })
                    .toList();
            // Loads the network code, so that switching on is quick.
            network.listen(new Endpoint("127.0.0.1", PORT), ceps.getFirst().keying());
            log.accept(WAITING);
            signalled.join();
            ceps.stream().gather(Gatherers.windowFixed(AT_ONCE)).forEach(some -> switchOn(some, network));
            throw new Problem("a simulated subscriber failed: " + Failures.describe(fault.join()));
        }
    }

    /** Returns when their one thread has time for more, or they would keep each other waiting until they gave up. */
    private static void switchOn(List<InMemoryCep> ceps, ControlNetwork network) {
        ceps.forEach(cep -> network.listen(cep.control(), cep.keying()));
        network.every(Timing.TICK_NANOS, () -> ceps.forEach(cep -> cep.keying().tick(System.nanoTime())));
        Await.pause(Duration.ofNanos(Timing.TICK_NANOS));
    }

    private static Directory enrol(List<InMemoryCep.Card> cards, AuthorityState home) {
        try (Database database = home.open()) {
            return database.atomically(() -> database.put(Proposal.of(database.directory(Registrar.DEFAULT_BUS))
                    .withBindings(cards.stream().map(InMemoryCep.Card::binding).toList())
                    .after()));
        }
    }
}
