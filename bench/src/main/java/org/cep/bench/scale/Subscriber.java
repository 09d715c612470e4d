package org.cep.bench.scale;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.util.function.Consumer;
import org.cep.core.control.Channel;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.control.RollCallProver;
import org.cep.core.control.Timing;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.host.net.ControlNetwork;
import org.jspecify.annotations.Nullable;

/** A CEP as the authority sees it: one connection, with its own keys. It has no peers and no ports. */
final class Subscriber {
    private static final long RETRY_NANOS = 1_000_000_000;

    private final SyntheticStation.EnrolledCep cep;
    private final SharedDirectories library;
    private final Health health;
    private final SecureRandom random;
    private final Consumer<String> lost;
    private SignedDirectory held;
    private @Nullable Connection connection;
    private long dialNanos = System.nanoTime();
    private long takenNanos;
    private int updateBytes;

    /** {@code lost} hears why a connection ended, unless it was for a revocation. */
    Subscriber(
            SyntheticStation.EnrolledCep cep,
            SignedDirectory held,
            Health health,
            SharedDirectories library,
            SecureRandom random,
            Consumer<String> lost) {
        this.cep = cep;
        this.held = held;
        this.health = health;
        this.library = library;
        this.random = random;
        this.lost = lost;
    }

    /** Returns whether it had to. */
    boolean dial(ControlNetwork network, Endpoint authority, long nowNanos) {
        boolean due = connection == null && nowNanos - dialNanos >= 0 && !isRevoked();
        if (due) {
            connection = new Connection(network.from(cep.binding().control().address()), authority);
        }
        return due;
    }

    void beatIfDue(long nowNanos) {
        if (connection != null && connection.welcomed && nowNanos - connection.beatNanos >= Timing.BEAT_NANOS) {
            connection.beatNanos = nowNanos;
            connection.send(new Message.Beat(held.serial()));
        }
    }

    /** Returns whether it could. */
    boolean report() {
        if (connection == null || !connection.welcomed) {
            return false;
        }
        connection.send(new Message.Report(health));
        return true;
    }

    boolean isSubscribed() {
        return connection != null && connection.welcomed;
    }

    boolean isRevoked() {
        return held.directory().isRevoked(cep.binding().cepId());
    }

    SignedDirectory held() {
        return held;
    }

    long takenNanos() {
        return takenNanos;
    }

    int updateBytes() {
        return updateBytes;
    }

    private final class Connection implements Conversation {
        private final Channel link;
        private final RollCallProver respondent = new RollCallProver(cep.signer(), SyntheticStation.ALGORITHMS, random);
        private @Nullable Transcript transcript;
        private Kem.@Nullable PrivateKey oneTimeKey;
        private boolean welcomed;
        private long beatNanos;
        private long heardNanos;
        private boolean fetching;

        Connection(Dialer dialer, Endpoint authority) {
            link = new Channel(dialer.dial(authority, this), true);
        }

        @Override
        public void received(byte[] arrived, long nowNanos) {
            byte[] bytes = link.content(arrived);
            if (fetching && library.isUpdate(bytes)) {
                fetching = false;
                held = library.apply(bytes, held);
                takenNanos = System.nanoTime();
                updateBytes = bytes.length;
                return;
            }
            Message message = Message.decode(bytes);
            switch (message) {
                case Message.Hello hello when transcript == null -> subscribe(hello);
                case Message.Signed signed
                when oneTimeKey != null && signed.content() instanceof Message.Welcome welcome ->
                    welcomed(signed, welcome, nowNanos);
                case Message.Beat _ when welcomed -> heard(nowNanos);
                case Message.Announce(Announcement announcement) -> consider(announcement);
                case Message.RollCall call -> send(respondent.answer(call));
                default -> throw message.unexpected();
            }
        }

        @Override
        public void closed(String reason, long nowNanos) {
            connection = null;
            dialNanos = nowNanos + RETRY_NANOS;
            if (!isRevoked()) {
                lost.accept(reason);
            }
        }

        private void subscribe(Message.Hello hello) {
            transcript = new Transcript(hello);
            oneTimeKey = SyntheticStation.KEM.generate(random);
            send(new Message.Announce(held.announcement()));
            send(transcript.sign(
                    new Message.Subscribe(
                            cep.bus(),
                            cep.binding().cepId(),
                            0,
                            cep.binding().control(),
                            SyntheticStation.KEM.name(),
                            Bytes.of(oneTimeKey.publicKey())),
                    cep.signer()));
        }

        private void welcomed(Message.Signed signed, Message.Welcome welcome, long nowNanos) {
            byte[] info = requireNonNull(transcript).channelInfo();
            transcript.verify(signed, library.authority(), SyntheticStation.ALGORITHMS);
            link.protect(Hpke.with(SyntheticStation.KEM)
                    .receiver(requireNonNull(oneTimeKey), welcome.enc().array(), info)::export);
            welcomed = true;
            oneTimeKey = null;
            heardNanos = nowNanos;
            beatNanos = nowNanos - Timing.BEAT_NANOS;
            link.trust();
        }

        /** A CEP would have hung up as the silence passed its limit; here that is found when the silence ends. */
        private void heard(long nowNanos) {
            if (nowNanos - heardNanos > Timing.SILENCE_NANOS) {
                throw new Problem("no heartbeat");
            }
            heardNanos = nowNanos;
        }

        private void consider(Announcement announcement) {
            if (!fetching && announcement.serial() > held.serial()) {
                library.verify(announcement);
                fetching = true;
                link.allow(Link.STRANGER_LIMIT + 2 * announcement.length());
                send(new Message.Want(held.digest()));
            }
        }

        private void send(Message message) {
            link.send(message.encode());
        }
    }
}
