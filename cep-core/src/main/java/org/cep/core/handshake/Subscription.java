package org.cep.core.handshake;

import java.util.Optional;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Amend;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Report;
import org.cep.core.control.Message.RollCall;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Welcome;
import org.cep.core.control.RollCallProver;
import org.cep.core.control.Timing;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.keys.LocalCep;
import org.cep.core.plan.Protection;
import org.cep.core.session.DirectoryReplica;
import org.cep.core.session.Session;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;

/** The handshake with the authority, and what the CEP tells it afterwards. The authority pushes directories. */
final class Subscription implements Session.Topic {
    private final HandshakeContext context;
    private final LocalCep self;
    private final DirectoryReplica replica;
    private final Signer signer;
    private final Session session;
    private final Transcript transcript;
    private final Kem kem;
    private final byte[] info;
    private final RollCallProver respondent;
    private Kem.@Nullable PrivateKey oneTimeKey;

    /** What was last held against the binding, so that each difference is reported once. */
    private record Compared(Binding bound, Protection configured, Identity identity) {}

    private @Nullable Compared compared;
    private @Nullable Health reported;
    private long reportedNanos;
    private long authoritySerial;
    private @Nullable Endpoint clone;
    private long cloneNanos;

    Subscription(HandshakeContext context, Kem kem, Session session, Hello hello, long nowNanos) {
        this.context = context;
        self = context.self();
        replica = context.replica();
        this.kem = kem;
        this.session = session;
        signer = self.credentials().forSubscription();
        respondent = new RollCallProver(signer, self.algorithms(), self.random());
        transcript = new Transcript(hello);
        oneTimeKey = kem.generate(self.random());
        var request = new Subscribe(
                self.membership().bus(),
                self.cepId(),
                self.boot(),
                self.control(),
                kem.name(),
                Bytes.of(oneTimeKey.publicKey()));
        session.ask(transcript.sign(request, signer), nowNanos);
        info = transcript.channelInfo();
    }

    @Override
    public void received(Message message, long nowNanos) {
        Kem.PrivateKey key = oneTimeKey;
        if (key != null && message instanceof Signed signed && signed.content() instanceof Welcome welcome) {
            Hpke.Receiver hpke = Hpke.with(kem).receiver(key, welcome.enc().array(), info);
            eraseOneTimeKey();
            session.channel().protect(hpke::export);
            hpke.erase();
            // The directory that is on its way may bring the key that signed this.
            session.whenSettled(now -> welcomed(signed, now), nowNanos);
        } else if (session.isEstablished() && message instanceof RollCall call) {
            session.channel().send(respondent.answer(call));
        } else if (session.isEstablished() && message instanceof Message.WantTraffic) {
            session.channel().send(new Message.TrafficSeen(context.traffic(nowNanos)));
        } else if (session.isEstablished() && message instanceof Message.Cloned(Endpoint other)) {
            clone = other;
            cloneNanos = nowNanos;
        } else {
            throw message.unexpected();
        }
    }

    @Override
    public void closed() {
        eraseOneTimeKey();
    }

    private void eraseOneTimeKey() {
        if (oneTimeKey != null) {
            oneTimeKey.erase();
            oneTimeKey = null;
        }
    }

    /** A report that is only newer waits its turn. Each connection hands over the whole journal once. */
    void report(Health health, long nowNanos) {
        if (reported == null || health.isNewsAfter(reported) || nowNanos - reportedNanos >= Health.PERIOD_NANOS) {
            session.channel().send(new Report(reported == null ? health : health.since(reported)));
            reported = health;
            reportedNanos = nowNanos;
        }
    }

    /** Asks for the binding to be brought up to date with the file, and with any key that waits to take over. */
    void amend(Binding bound, Protection configured) {
        Signer wanted = self.credentials().next().orElse(self.signer());
        Compared now = new Compared(bound, configured, wanted.identity());
        if (now.equals(compared) || !bound.identity().equals(signer.identity())) {
            return;
        }
        compared = now;
        Abilities abilities = configured.abilities(wanted, self.algorithms());
        if (!abilities.equals(bound.abilities()) || !wanted.identity().equals(bound.identity())) {
            Bytes proof = wanted.sign(transcript.rotationStatement(self.cepId()));
            session.channel().send(transcript.sign(new Amend(abilities, wanted.identity(), proof), signer));
        }
    }

    @Override
    public boolean failed() {
        return self.credentials().failed();
    }

    @Override
    public void answered(Message.Beat answer, long sentNanos, long nowNanos) {
        authoritySerial = answer.directorySerial();
        replica.heardOfAuthority(authoritySerial, sentNanos);
    }

    Optional<Endpoint> cloneAt(long nowNanos) {
        return Optional.ofNullable(clone).filter(_ -> nowNanos - cloneNanos < Timing.ALARM_NANOS);
    }

    boolean confirmsOurDirectory() {
        return authoritySerial > 0 && authoritySerial <= replica.current().serial();
    }

    private void welcomed(Signed signed, long nowNanos) {
        transcript.verify(signed, replica.authorityKey().identity(), self.algorithms());
        session.completed(nowNanos);
    }
}
