package org.cep.bench.speed;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Timing;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.frame.FrameSink;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.cli.Signals;
import org.cep.host.net.ControlNetwork;

/**
 * Many subscribers' control planes, each at an address of its own and talking to one publisher only. They have a
 * process to themselves, because collecting their garbage would otherwise stop the probe and show as delay.
 */
public final class SimulatedSubscribers {
    static final String SUBNET = "203.0.113.";
    static final String WAITING = "The crowd is enrolled, and waits for SIGHUP.";

    private static final int PORT = 61851;
    private static final int REHEARSED_MEMBERS = 40;
    private static final FrameSink NOWHERE = (_, _) -> false;

    private SimulatedSubscribers() {}

    /** Enrols them in the lab authority's state folder, and switches all of them on at SIGHUP. Returns on a fault only. */
    public static void run(int size, Path authorityState, Endpoint publisher, Consumer<String> log) {
        CompletableFuture<Void> signalled = new CompletableFuture<>();
        CompletableFuture<Throwable> fault = new CompletableFuture<>();
        Signals.on("HUP", () -> signalled.complete(null));
        List<InMemoryCep.Card> cards = IntStream.rangeClosed(1, size)
                .mapToObj(number -> InMemoryCep.Card.of(number, new Endpoint(SUBNET + number, PORT)))
                .toList();
        InMemoryCep.Bus bus = enrol(cards, AuthorityState.at(authorityState));
        String algorithm =
                InMemoryCep.config("").protection().algorithms().getFirst().name();
        // Real subscribers would each have a processor, so their cold code should not count against the publisher.
        var _ = new KeyedPublishers(Math.min(size, REHEARSED_MEMBERS), algorithm, NOWHERE, NOWHERE);
        try (ControlNetwork network = new ControlNetwork(fault::complete)) {
            List<InMemoryCep> ceps = cards.stream()
                    .map(card -> {
                        Dialer own = network.from(card.binding().control().address());
                        Dialer dialer =
                                (to, talk) -> to.equals(publisher) ? own.dial(to, talk) : InMemoryCep.UNANSWERED;
                        return InMemoryCep.join(card, bus, algorithm, dialer, NOWHERE, NOWHERE);
                    })
                    .toList();
            // Loads the network code, so that switching on is quick.
            network.listen(new Endpoint("127.0.0.1", PORT), ceps.getFirst().keying());
            log.accept(WAITING);
            signalled.join();
            ceps.forEach(cep -> network.listen(cep.control(), cep.keying()));
            ceps.forEach(
                    cep -> network.every(Timing.TICK_NANOS, () -> cep.keying().tick(System.nanoTime())));
            throw new Problem("a simulated subscriber failed: " + Failures.describe(fault.join()));
        }
    }

    private static InMemoryCep.Bus enrol(List<InMemoryCep.Card> cards, AuthorityState home) {
        try (Database database = home.open()) {
            Registrar registrar = new Registrar(database, InMemoryCep.RANDOM);
            Directory directory = database.atomically(() -> {
                for (InMemoryCep.Card card : cards) {
                    Binding binding = card.binding();
                    Invitation invitation = registrar.invite(binding.name(), Registrar.DEFAULT_BUS, binding.role());
                    registrar.enrol(
                            invitation.id(), binding.identity(), binding.control(), binding.abilities(), _ -> true);
                }
                return database.directory(Registrar.DEFAULT_BUS);
            });
            Signer authority = home.signer();
            return new InMemoryCep.Bus(
                    SignedDirectory.sign(directory, authority),
                    authority.identity(),
                    home.settings().listen());
        }
    }
}
