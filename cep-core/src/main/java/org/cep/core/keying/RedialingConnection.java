package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Heartbeat;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Hello;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.jspecify.annotations.Nullable;

/**
 * A connection that this CEP makes and keeps making: dialling, back-off, deadlines, heartbeats and the exchange of
 * directories. The {@link Topic} supplies the handshake.
 */
final class RedialingConnection {
    /** One connection's handshakes. It is made when the listener has said hello, and speaks first. */
    interface Topic {
        void received(Message message, long nowNanos);

        /** The key ids that the next heartbeat lists. */
        List<Integer> keysInUse();

        default void ended() {}

        /** The connection ended before its first handshake did. Returns whether to try again without backing off. */
        default boolean failed() {
            return false;
        }
    }

    /** Starts a topic on a connection. */
    interface Opening {
        Topic open(Session session, Hello hello, long nowNanos);
    }

    private final Dialer dialer;
    private final DirectoryReplica replica;
    private final DirectoryExchange.Store directoryStore;
    private final Opening opening;
    private final LongConsumer settle;
    private List<Endpoint> endpoints;
    private @Nullable Session session;
    private int attempts;
    private long retryNanos;
    private long backoffNanos = Timing.FIRST_RETRY_NANOS;
    private long lostNanos;
    private @Nullable String trouble;
    private @Nullable Long hurriedFor;

    /** {@code settle} runs after each message. */
    RedialingConnection(
            Dialer dialer,
            List<Endpoint> endpoints,
            DirectoryReplica replica,
            DirectoryExchange.Store directoryStore,
            Opening opening,
            LongConsumer settle,
            long nowNanos) {
        this.dialer = dialer;
        this.endpoints = endpoints;
        this.replica = replica;
        this.directoryStore = directoryStore;
        this.opening = opening;
        this.settle = settle;
        this.retryNanos = nowNanos;
        this.lostNanos = nowNanos;
    }

    void tick(long nowNanos) {
        if (session != null) {
            session.tick(nowNanos);
        } else if (nowNanos - retryNanos >= 0) {
            session = new Session(endpoints.get(attempts++ % endpoints.size()), nowNanos);
            attempts %= endpoints.size();
        }
    }

    void moveTo(List<Endpoint> newEndpoints, long nowNanos) {
        if (!endpoints.equals(newEndpoints)) {
            endpoints = newEndpoints;
            redial(nowNanos);
        }
    }

    /**
     * The other end has just shown that it runs with this boot id: stop waiting on, or talking to, anything else. Only
     * once until that has worked, or two ends whose handshakes fail would hurry each other for ever.
     */
    void seenAlive(long boot, long nowNanos) {
        boolean useless = session == null
                || (session.boot == null ? nowNanos - session.heardNanos > Timing.PROMPT_NANOS : session.boot != boot);
        if (useless && (hurriedFor == null || hurriedFor != boot)) {
            hurriedFor = boot;
            redial(nowNanos);
        }
    }

    void redial(long nowNanos) {
        hangUp(nowNanos);
        retryNanos = nowNanos;
        backoffNanos = Timing.FIRST_RETRY_NANOS;
        tick(nowNanos);
    }

    void hangUp(long nowNanos) {
        if (session != null) {
            lostNanos = isUp() ? nowNanos : lostNanos;
            session.link.close();
            if (session.topic != null) {
                session.topic.ended();
            }
            session = null;
        }
    }

    /** The connection, once the other end has proved who it is. */
    Optional<Session> established() {
        return Optional.ofNullable(isUp() ? session : null);
    }

    boolean isUp() {
        return session != null && session.isEstablished();
    }

    boolean hasFailed() {
        return trouble != null;
    }

    /** Why the connection is down, once that has lasted long enough to tell anyone. */
    Optional<String> outage(long nowNanos) {
        return isUp() || nowNanos - lostNanos < Timing.ALARM_NANOS ? Optional.empty() : Optional.ofNullable(trouble);
    }

    /** One connection. */
    final class Session implements Conversation {
        private final Endpoint endpoint;
        private final Link link;
        private final DirectoryExchange exchange;
        private @Nullable Topic topic;
        private @Nullable Long boot;
        private @Nullable Heartbeat heartbeat;
        private @Nullable Long askedNanos;
        private long heardNanos;
        private long beatNanos;
        private long theirSerial;

        private Session(Endpoint endpoint, long nowNanos) {
            this.endpoint = endpoint;
            this.heardNanos = nowNanos;
            this.link = dialer.dial(endpoint, this);
            this.exchange = new DirectoryExchange(link, directoryStore, replica.algorithms());
        }

        Topic topic() {
            return requireNonNull(topic);
        }

        boolean isEstablished() {
            return heartbeat != null;
        }

        long theirSerial() {
            return theirSerial;
        }

        /** Runs this once any directory that is on its way has come. */
        void whenSettled(LongConsumer action, long nowNanos) {
            exchange.whenSettled(action, nowNanos);
        }

        void send(Message message) {
            link.send(message.encode());
        }

        /** Sends the first message of a handshake, which must end in {@link #answered} in time. */
        void ask(Message message, long nowNanos) {
            askedNanos = nowNanos;
            send(message);
        }

        /** A handshake has ended well; the first one's exporter keys the heartbeat. */
        void answered(BiFunction<byte[], Integer, Secret> exporter, long nowNanos) {
            askedNanos = null;
            heardNanos = nowNanos;
            if (heartbeat == null) {
                heartbeat = new Heartbeat(exporter, true);
                link.trust();
                backoffNanos = Timing.FIRST_RETRY_NANOS;
                trouble = null;
                hurriedFor = null;
                beat(nowNanos);
            }
        }

        void beat(long nowNanos) {
            beatNanos = nowNanos;
            send(requireNonNull(heartbeat).next(replica.current().serial(), topic().keysInUse()));
        }

        @Override
        public void received(byte[] bytes, long nowNanos) {
            Message message = Message.decode(bytes);
            if (topic == null) {
                if (!(message instanceof Hello hello)) {
                    throw message.unexpected();
                }
                boot = hello.boot();
                announceIfAhead(hello.directorySerial());
                topic = opening.open(this, hello, nowNanos);
            } else if (heartbeat != null && message instanceof Beat beat) {
                heartbeat.verify(beat);
                heardNanos = nowNanos;
                theirSerial = beat.directorySerial();
                announceIfAhead(theirSerial);
            } else if (!exchange.handle(message, nowNanos)) {
                topic.received(message, nowNanos);
            }
            settle.accept(nowNanos);
        }

        @Override
        public void closed(String reason, long nowNanos) {
            hangUp(nowNanos);
            trouble = endpoint + ": " + reason;
            retryNanos = nowNanos + (heartbeat == null && topic != null && topic.failed() ? 0 : backoffNanos);
            backoffNanos = Math.min(backoffNanos * 2, Timing.LAST_RETRY_NANOS);
        }

        private void tick(long nowNanos) {
            if (topic == null && nowNanos - heardNanos > Timing.HELLO_NANOS) {
                closed("no answer", nowNanos);
            } else if (askedNanos != null && nowNanos - askedNanos > Timing.HANDSHAKE_NANOS) {
                closed("the handshake was not answered", nowNanos);
            } else if (heartbeat != null && nowNanos - heardNanos > Timing.SILENCE_NANOS) {
                closed("no heartbeat", nowNanos);
                lostNanos = heardNanos;
            } else if (heartbeat != null && nowNanos - beatNanos >= Timing.BEAT_NANOS) {
                beat(nowNanos);
            }
        }

        private void announceIfAhead(long serial) {
            if (serial < replica.current().serial()) {
                exchange.announce(replica.current().announcement());
            }
        }
    }
}
