package org.cep.authority.server;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.cep.core.control.Channel;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Refusal;
import org.cep.core.control.Message.Resolve;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Welcome;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Binding;
import org.cep.core.directory.SignedDirectory;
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
    private boolean open = true;
    private boolean requested;
    private boolean recovering;
    private @Nullable Runnable afterRecovery;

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
        ended(reason);
    }

    private void ended(String reason) {
        open = false;
        link.ended();
        if (subscriber != null) {
            subscriber.ended(reason);
        }
    }

    private void handle(Message message, long nowNanos) {
        if (!requested && message instanceof Signed signed && signed.content() instanceof Enrol request) {
            requested = true;
            new EnrolmentHandler(authority, server, link, transcript, request, this::refuse).start(signed);
        } else if (!requested && message instanceof Signed signed && signed.content() instanceof Subscribe request) {
            requested = true;
            exchange.whenSettled(now -> whenRecovered(() -> subscribe(signed, request, now)), nowNanos);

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

    /** Ends the connection over something that did not come to light while a message was being handled. */
    private void refuse(Problem problem) {
        if (open) {
            link.send(Refusal.of(problem).encode());
            link.close();
            ended(String.valueOf(problem.getMessage()));
        }
    }

    /** A CEP may be unknown until the directory that it has just brought is merged. */
    private void whenRecovered(Runnable action) {
        if (recovering) {
            afterRecovery = action;
        } else {
            action.run();
        }
    }

    private void recovered() {
        recovering = false;
        Runnable action = afterRecovery;
        afterRecovery = null;
        try {
            if (action != null && open) {
                action.run();
            }
        } catch (Problem problem) {
            refuse(problem);
        }
    }

    private void subscribe(Signed signed, Subscribe request, long nowNanos) {
        PublishedDirectory publishedDirectory = authority
                .publishedDirectory(request.bus())
                .orElseThrow(() -> new Problem("this authority has no bus " + Text.quote(request.bus())));
        Binding binding = publishedDirectory.binding(request.cepId());
        transcript.verify(signed, binding.identity(), server.algorithms());
        server.clones().admit(binding.name(), request, nowNanos);
        Kem kem = server.algorithms()
                .kem(request.kem())
                .orElseThrow(() -> new Problem("the authority has no KEM " + Text.quote(request.kem())));
        Hpke.Sender context =
                Hpke.with(kem).sender(request.publicKey().array(), transcript.channelInfo(), server.random());
        if (!binding.control().equals(request.control())) {
            server.amendments().count(binding.cepId(), nowNanos);
            server.amendments()
                    .move(
                            publishedDirectory.current().directory(),
                            binding.withControl(request.control()),
                            this::refuse);
        }
        if (!open) {
            return;
        }
        link.trust();
        var line = new CepSession.Line(request, link, transcript, exchange, this::refuse);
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
        return !recovering && announcement.generation() == trusted().generation() && !authority.remembers(announcement);
    }

    @Override
    public AuthorityKey trusted() {
        return new AuthorityKey(authority.keys().size() - 1, authority.signer().identity());
    }

    @Override
    public void take(SignedDirectory directory, long nowNanos) {
        recovering = true;
        authority.recover(directory.directory(), this::recovered, this::refuse);
    }
}
