package org.cep.authority.server;

import java.util.List;
import java.util.function.Consumer;
import org.cep.authority.registry.Restatement;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Health;
import org.cep.core.control.Heartbeat;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Amend;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Report;
import org.cep.core.control.Message.RollCall;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;

/** A subscribed CEP: its heartbeats, reports, requests and roll calls. It is kept after the connection has ended. */
final class Attendance {
    private final Desk desk;
    private final Link link;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final Binding subscribed;
    private final Edition edition;
    private final Heartbeat heartbeat;
    private final Examiner examiner;
    private final RateLimit amendments;
    private boolean connected = true;
    private long directorySerial;
    private Health health = Health.UNKNOWN;
    private long reportedNanos;

    /** The parts of a connection that outlast its handshake. */
    record Line(Link link, Transcript transcript, DirectoryExchange exchange, Heartbeat heartbeat) {}

    Attendance(Desk desk, Line line, Binding subscribed, Edition edition, long nowNanos) {
        this.desk = desk;
        this.subscribed = subscribed;
        this.edition = edition;
        link = line.link;
        transcript = line.transcript;
        exchange = line.exchange;
        heartbeat = line.heartbeat;
        examiner = new Examiner(desk, link, subscribed.name(), nowNanos);
        amendments = new RateLimit(1, 10, nowNanos);
        reportedNanos = nowNanos;
    }

    Edition edition() {
        return edition;
    }

    Presence presence() {
        return new Presence(subscribed.unit(), connected, directorySerial, health, reportedNanos, examiner.answer());
    }

    /** Returns false if the message is about something else. */
    boolean handle(Message message, long nowNanos) {
        switch (message) {
            case Beat beat -> answer(beat, nowNanos);
            case RollCall call -> examiner.received(call, nowNanos);
            case Signed signed
            when signed.content() instanceof Report report -> {
                transcript.verify(signed, subscribed.identity(), desk.algorithms());
                health = report.health();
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
        exchange.announce(edition.current().announcement());
    }

    void identify(Consumer<Presence.Answer> asker, long nowNanos) {
        if (connected) {
            examiner.ask(rollCallKey(), asker, nowNanos);
        } else {
            asker.accept(Presence.Answer.SILENT);
        }
    }

    void close() {
        link.close();
    }

    void ended(String reason) {
        connected = false;
        desk.log().accept(subscribed.name() + " disconnected: " + reason);
    }

    boolean isConnected() {
        return connected;
    }

    /** A CEP that was revoked, or whose key was replaced, is served until it holds the directory that says so. */
    private void answer(Beat beat, long nowNanos) {
        heartbeat.verify(beat);
        directorySerial = beat.directorySerial();
        long serial = edition.current().serial();
        if (directorySerial < serial) {
            announce();
        } else if (!edition.binding(subscribed.unit()).identity().equals(subscribed.identity())) {
            throw new Problem("this key was replaced");
        }
        link.send(heartbeat.next(serial, List.of()).encode());
        examiner.tick(rollCallKey(), nowNanos);
    }

    private void amend(Signed signed, Amend amend, long nowNanos) {
        if (!amendments.admits(nowNanos)) {
            throw new Problem("more than one change of its binding a second");
        }
        transcript.verify(signed, subscribed.identity(), desk.algorithms());
        desk.vet(amend.identity(), amend.abilities());
        if (!amend.identity()
                .signed(transcript.rotationStatement(subscribed.unit()), amend.proof(), desk.algorithms())) {
            throw new Problem("the new key has not signed the request for it");
        }
        desk.amendments()
                .add(
                        edition.current().directory().bus(),
                        new Restatement(subscribed, amend.identity(), amend.abilities()),
                        link);
    }

    /** That of the identity which subscribed, since a rotation brings another. */
    private Identity rollCallKey() {
        return edition.current()
                .directory()
                .byUnit(subscribed.unit())
                .filter(now -> now.identity().equals(subscribed.identity()))
                .orElse(subscribed)
                .abilities()
                .rollCall();
    }
}
