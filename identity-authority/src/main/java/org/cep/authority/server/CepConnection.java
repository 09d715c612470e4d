package org.cep.authority.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.cep.authority.registry.Registrar;
import org.cep.core.control.Channel;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Enrolled;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Refusal;
import org.cep.core.control.Message.Resolve;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Welcome;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** One connection from a CEP, which either enrols and leaves, or subscribes and stays. */
final class CepConnection implements Conversation, DirectoryExchange.Store {

    private final Authority authority;
    private final ServerContext server;
    private final Channel link;
    private final Transcript transcript;
    private final DirectoryExchange exchange;
    private final RateLimit messages;
    private @Nullable CepSession subscriber;

    CepConnection(Authority authority, ServerContext server, Link connection, long nowNanos) {
        this.authority = authority;
        this.server = server;
        link = new Channel(connection, false);
        // A serial of 0 has every CEP announce what it holds, which is how a restored authority catches up.
        Hello hello = new Hello(Bytes.random(Message.NONCE_LENGTH, server.random()), 0, 0);
        transcript = new Transcript(hello);
        exchange = new DirectoryExchange(link, this, server.algorithms());
        messages = new RateLimit(100, 200, nowNanos);
        link.send(hello.encode());
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        try {
            if (!messages.admits(nowNanos)) {
                throw new Problem("more than 100 messages a second");
            }
            handle(link.receive(bytes), nowNanos);
        } catch (Problem problem) {
            link.send(Refusal.of(problem).encode());
            throw problem;
        }
    }

    @Override
    public void closed(String reason, long nowNanos) {
        link.ended();
        if (subscriber != null) {
            subscriber.ended(reason);
        }
    }

    private void handle(Message message, long nowNanos) {
        if (subscriber == null && message instanceof Signed signed && signed.content() instanceof Enrol request) {
            enrol(signed, request);
        } else if (subscriber == null
                && message instanceof Signed signed
                && signed.content() instanceof Subscribe request) {
            exchange.whenSettled(now -> subscribe(signed, request, now), nowNanos);

        } else if (subscriber != null && message instanceof Resolve(String nameOrDevice)) {
            authority.poll();
            if (subscriber
                    .publishedDirectory()
                    .current()
                    .directory()
                    .resolve(nameOrDevice)
                    .isPresent()) {
                subscriber.announce();
            }
        } else if (!exchange.handle(message, nowNanos)
                && (subscriber == null || !subscriber.handle(message, nowNanos))) {
            throw message.unexpected();
        }
    }

    private void enrol(Signed signed, Enrol request) {
        transcript.verify(signed, request.identity(), server.algorithms());
        authority.poll();
        Identity anchor = authority.keys().stream()
                .filter(key -> key.fingerprint().equals(request.authority()))
                .findFirst()
                .orElseThrow(() -> new Problem("the token is wrong: another authority made it"));
        Registrar.Enrolled enrolled;
        try {
            server.vet(request.identity(), request.abilities());
            enrolled = server.registrar()
                    .enrol(
                            request.invitation(),
                            request.identity(),
                            request.control(),
                            request.abilities(),
                            secret -> Hashes.equal(
                                    transcript.invitationProof(secret, request).array(),
                                    request.proof().array()));
        } catch (Problem problem) {
            server.log().accept("refused an enrolment: " + problem.getMessage());
            throw problem;
        }
        server.log().accept(enrolled.binding().name() + " enrolled on bus " + enrolled.bus());
        authority.poll();
        PublishedDirectory publishedDirectory =
                authority.publishedDirectory(enrolled.bus()).orElseThrow();
        SignedDirectory directory = publishedDirectory.current();
        List<Succession> chain = directory.directory().successions();

        link.send(transcript
                .sign(new Enrolled(anchor, chain, directory.announcement()), authority.signer())
                .encode());
        link.send(publishedDirectory.updateFrom(Bytes.EMPTY));
        link.close();
    }

    private void subscribe(Signed signed, Subscribe request, long nowNanos) {
        PublishedDirectory publishedDirectory = authority
                .publishedDirectory(request.bus())
                .orElseThrow(() -> new Problem("this authority has no bus " + Text.quote(request.bus())));
        Binding binding = publishedDirectory.binding(request.cepId());
        transcript.verify(signed, binding.identity(), server.algorithms());
        Kem kem = server.algorithms()
                .kem(request.kem())
                .orElseThrow(() -> new Problem("the authority has no KEM " + Text.quote(request.kem())));
        Hpke.Sender context =
                Hpke.with(kem).sender(request.publicKey().array(), transcript.channelInfo(), server.random());
        if (!binding.control().equals(request.control())) {
            server.registrar().move(request.bus(), binding.cepId(), request.control());
            server.log().accept(binding.name() + " moved to " + request.control());
            authority.poll();
        }
        link.trust();
        var line = new CepSession.Line(link, transcript, exchange);
        subscriber = new CepSession(server, line, binding, publishedDirectory, nowNanos);
        if (trusted().generation() > 0) {
            // It may not know the key that signs the welcome yet.
            subscriber.announce();
        }
        link.send(transcript
                .sign(new Welcome(Bytes.of(context.enc())), authority.signer())
                .encode());
        link.protect(context::export);
        context.erase();
        authority.subscribed(binding.cepId(), subscriber);
        server.log().accept(binding.name() + " connected");
    }

    @Override
    public byte[] updateFrom(Bytes base) {
        return requireNonNull(subscriber).publishedDirectory().updateFrom(base);
    }

    @Override
    public Optional<SignedDirectory> held(String bus) {
        return authority.publishedDirectory(bus).map(PublishedDirectory::current);
    }

    @Override
    public boolean wants(Announcement announcement) {
        return announcement.generation() == trusted().generation() && !authority.remembers(announcement);
    }

    @Override
    public AuthorityKey trusted() {
        return new AuthorityKey(authority.keys().size() - 1, authority.signer().identity());
    }

    @Override
    public void take(SignedDirectory directory, long nowNanos) {
        authority.recover(directory.directory());
    }
}
