package org.cep.authority.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.cep.authority.registry.Registrar;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Heartbeat;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Enrolled;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Refusal;
import org.cep.core.control.Message.Resolve;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Update;
import org.cep.core.control.Message.Welcome;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** One connection from a CEP, which either enrols and leaves, or subscribes and stays. */
final class Visit implements Conversation, DirectoryExchange.Shelf {
    private record Subscriber(Binding binding, Edition edition, Heartbeat heartbeat) {}

    private final Authority authority;
    private final Desk desk;
    private final Link link;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final RateLimit messages;
    private @Nullable Subscriber subscriber;

    Visit(Authority authority, Desk desk, Link link, long nowNanos) {
        this.authority = authority;
        this.desk = desk;
        this.link = link;
        // A serial of 0 has every CEP announce what it holds, which is how a restored authority catches up.
        Hello hello = new Hello(Bytes.random(Message.NONCE_LENGTH, desk.random()), 0, 0);
        transcript = new Transcript(hello);
        exchange = new DirectoryExchange(link, this);
        messages = new RateLimit(100, 200, nowNanos);
        link.send(hello.encode());
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        try {
            if (!messages.admits(nowNanos)) {
                throw new Problem("more than 100 messages a second");
            }
            handle(Message.decode(bytes), nowNanos);
        } catch (Problem problem) {
            link.send(Refusal.of(problem).encode());
            throw problem;
        }
    }

    @Override
    public void closed(String reason, long nowNanos) {
        if (subscriber != null) {
            authority.left(subscriber.binding.unit(), this);
            desk.log().accept(subscriber.binding.name() + " disconnected: " + reason);
        }
    }

    void close() {
        link.close();
    }

    void published(SignedDirectory directory) {
        if (subscriber != null && subscriber.edition.current().digest().equals(directory.digest())) {
            exchange.announce(directory.announcement());
        }
    }

    private void handle(Message message, long nowNanos) {
        if (subscriber == null && message instanceof Signed signed && signed.content() instanceof Enrol request) {
            enrol(signed, request);
        } else if (subscriber == null
                && message instanceof Signed signed
                && signed.content() instanceof Subscribe request) {
            exchange.whenSettled(_ -> subscribe(signed, request), nowNanos);
        } else if (subscriber != null && message instanceof Beat beat) {
            answer(subscriber, beat);
        } else if (subscriber != null && message instanceof Resolve(String nameOrDevice)) {
            authority.poll();
            SignedDirectory current = subscriber.edition.current();
            current.directory().resolve(nameOrDevice).ifPresent(_ -> exchange.announce(current.announcement()));
        } else if (!exchange.handle(message, nowNanos)) {
            throw message.unexpected();
        }
    }

    private void enrol(Signed signed, Enrol request) {
        transcript.verify(signed, request.identity(), desk.algorithms());
        Bytes fingerprint = desk.signer().identity().fingerprint();
        Registrar.Enrolled enrolled;
        try {
            enrolled = desk.registrar()
                    .enrol(
                            request.invitation(),
                            request.identity(),
                            request.control(),
                            secret -> Hashes.equal(
                                    transcript
                                            .invitationProof(secret, fingerprint, request)
                                            .array(),
                                    request.proof().array()));
        } catch (Problem problem) {
            desk.log().accept("refused an enrolment: " + problem.getMessage());
            throw problem;
        }
        desk.log().accept(enrolled.binding().name() + " enrolled on bus " + enrolled.bus());
        authority.poll();
        SignedDirectory directory =
                authority.edition(enrolled.bus()).orElseThrow().current();
        link.send(transcript
                .sign(new Enrolled(desk.signer().identity(), directory.announcement()), desk.signer())
                .encode());
        link.send(new Update(Delta.whole(directory)).encode());
        link.close();
    }

    private void subscribe(Signed signed, Subscribe request) {
        Edition edition = authority
                .edition(request.bus())
                .orElseThrow(() -> new Problem("this authority has no bus " + Text.quote(request.bus())));
        Binding binding = bound(edition, request.unit());
        transcript.verify(signed, binding.identity(), desk.algorithms());
        Kem kem = desk.algorithms()
                .kem(request.kem())
                .orElseThrow(() -> new Problem("the authority has no KEM " + Text.quote(request.kem())));
        Hpke.Sender context =
                Hpke.with(kem).sender(request.publicKey().array(), transcript.channelInfo(), desk.random());
        if (!binding.control().equals(request.control())) {
            desk.registrar().move(request.bus(), binding.unit(), request.control());
            desk.log().accept(binding.name() + " moved to " + request.control());
            authority.poll();
        }
        link.trust();
        link.send(transcript
                .sign(new Welcome(Bytes.of(context.enc())), desk.signer())
                .encode());
        subscriber = new Subscriber(binding, edition, new Heartbeat(context::export, false));
        authority.subscribed(binding.unit(), this);
        desk.log().accept(binding.name() + " connected");
    }

    /** A revoked CEP is served until it holds the directory that says so. */
    private void answer(Subscriber cep, Beat beat) {
        cep.heartbeat.verify(beat);
        SignedDirectory current = cep.edition.current();
        if (beat.directorySerial() < current.serial()) {
            exchange.announce(current.announcement());
        } else {
            bound(cep.edition, cep.binding.unit());
        }
        link.send(cep.heartbeat.next(current.serial(), List.of()).encode());
    }

    private static Binding bound(Edition edition, long unit) {
        Directory directory = edition.current().directory();
        return directory
                .byUnit(unit)
                .orElseThrow(() ->
                        new Problem(directory.isRevoked(unit) ? "this CEP was revoked" : "this CEP is not enrolled"));
    }

    @Override
    public Delta deltaFrom(Bytes base) {
        return requireNonNull(subscriber).edition.deltaFrom(base);
    }

    @Override
    public Optional<SignedDirectory> held(String bus) {
        return authority.edition(bus).map(Edition::current);
    }

    @Override
    public boolean wants(Announcement announcement, long nowNanos) {
        return !authority.remembers(announcement);
    }

    @Override
    public void verify(Announcement announcement) {
        announcement.verify(desk.signer().identity(), desk.algorithms());
    }

    @Override
    public void take(SignedDirectory directory, long nowNanos) {
        authority.recover(directory.directory());
    }
}
