package org.cep.authority.server;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.cep.authority.registry.BindingUpdate;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Amend;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Report;
import org.cep.core.control.Message.RollCall;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.TrafficReport;
import org.cep.core.control.Transcript;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;

/** A subscribed CEP: its heartbeats, reports, requests and roll calls. It is kept after the connection has ended. */
final class CepSession {
    private final ServerContext server;
    private final Message.Subscribe request;
    private final Link link;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final Binding subscribed;
    private final PublishedDirectory publishedDirectory;

    private final RollCallVerifier rollCalls;
    private final Consumer<Problem> refuse;
    private final Queue<BiConsumer<TrafficReport, Health>> awaitingTraffic = new ArrayDeque<>();
    private boolean connected = true;
    private long directorySerial;
    private Health health = Health.UNKNOWN;
    private long reportedNanos;

    /** The parts of a connection that outlast its handshake. */
    record Line(
            Message.Subscribe request,
            Link link,
            Transcript transcript,
            DirectoryExchange exchange,
            Consumer<Problem> refuse) {}

    CepSession(
            ServerContext server, Line line, Binding subscribed, PublishedDirectory publishedDirectory, long nowNanos) {
        this.server = server;
        this.subscribed = subscribed;
        this.publishedDirectory = publishedDirectory;
        request = line.request;
        link = line.link;
        transcript = line.transcript;
        exchange = line.exchange;

        rollCalls = new RollCallVerifier(server, link, subscribed.name(), nowNanos);
        refuse = line.refuse;
        reportedNanos = nowNanos;
    }

    PublishedDirectory publishedDirectory() {
        return publishedDirectory;
    }

    SessionState presence() {
        return new SessionState(
                subscribed.cepId(), connected, directorySerial, health, reportedNanos, rollCalls.answer());
    }

    /** Returns false if the message is about something else. */
    boolean handle(Message message, long nowNanos) {
        switch (message) {
            case Beat beat -> answer(beat, nowNanos);
            case RollCall call -> rollCalls.received(call, nowNanos);
            case Message.TrafficSeen seen
            when !awaitingTraffic.isEmpty() -> awaitingTraffic.remove().accept(seen.report(), health);
            case Report report -> {
                health = report.health();
                if (!health.journal().isEmpty()) {
                    server.handovers().add(new Handovers.Handover(subscribed.cepId(), health.journal(), nowNanos));
                }
                server.claims().reported(bus(), subscribed.cepId(), health.claims(), nowNanos);
                reportedNanos = nowNanos;
            }
            case Signed signed when signed.content() instanceof Amend amend -> amend(signed, amend, nowNanos);
            default -> {
                return false;
            }
        }
        return true;
    }

    void announce() {
        exchange.announce(publishedDirectory.current().announcement());
    }

    void identify(Consumer<SessionState.Answer> asker, long nowNanos) {
        if (connected) {
            rollCalls.ask(rollCallKey(), asker, nowNanos);
        } else {
            asker.accept(SessionState.Answer.SILENT);
        }
    }

    void askForTraffic(BiConsumer<TrafficReport, Health> asker) {
        awaitingTraffic.add(asker);
        link.send(new Message.WantTraffic().encode());
    }

    void close() {
        link.close();
    }

    void ended(String reason) {
        connected = false;
        server.clones().disconnected(request);
        rollCalls.abandon();
        server.log().accept(subscribed.name() + " disconnected: " + reason);
    }

    boolean isConnected() {
        return connected;
    }

    /** A CEP that was revoked, or whose key was replaced, is served until it holds the directory that says so. */
    private void answer(Beat beat, long nowNanos) {

        directorySerial = beat.directorySerial();
        long serial = publishedDirectory.current().serial();
        if (directorySerial >= serial
                && !publishedDirectory.binding(subscribed.cepId()).identity().equals(subscribed.identity())) {
            throw new Problem("this key was replaced");
        }
        // The answer goes first, so that a CEP which is kept from the announcement knows that it is behind.
        link.send(new Beat(serial).encode());
        server.clones().heard(subscribed.name(), request, nowNanos).ifPresent(news -> link.send(news.encode()));
        exchange.checkDeadline(nowNanos);
        if (directorySerial < serial) {
            announce();
        }
        rollCalls.tick(rollCallKey(), nowNanos);
        server.claims().tick(bus(), nowNanos);
    }

    private void amend(Signed signed, Amend amend, long nowNanos) {
        server.amendments().count(subscribed.cepId(), nowNanos);
        transcript.verify(signed, subscribed.identity(), server.algorithms());
        server.vet(amend.identity(), amend.abilities());
        if (!amend.identity()
                .signed(transcript.rotationStatement(subscribed.cepId()), amend.proof(), server.algorithms())) {
            throw new Problem("the new key has not signed the request for it");
        }
        server.amendments().add(bus(), new BindingUpdate(subscribed, amend.identity(), amend.abilities()), refuse);
    }

    private String bus() {
        return publishedDirectory.current().directory().bus();
    }

    /** That of the identity which subscribed, since a rotation brings another. */
    private Identity rollCallKey() {
        return publishedDirectory
                .current()
                .directory()
                .byCepId(subscribed.cepId())
                .filter(now -> now.identity().equals(subscribed.identity()))
                .orElse(subscribed)
                .abilities()
                .rollCall();
    }
}
