package org.cep.core.session;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.function.LongConsumer;
import org.cep.core.control.Channel;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.OtherWireVersion;
import org.cep.core.control.Timing;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;

/** One connection that this CEP has dialled: its deadlines, heartbeats and exchange of directories. */
public final class Session implements Conversation {
    /** One connection's handshakes. It is made when the listener has said hello, and speaks first. */
    public interface Topic {
        void received(Message message, long nowNanos);

        default Beat beat(long directorySerial, long nowNanos) {
            return new Beat(directorySerial);
        }

        /** The listener has answered the heartbeat that was sent at {@code sentNanos}. */
        void answered(Beat answer, long sentNanos, long nowNanos);

        /** Erases what an unfinished handshake holds. */
        void closed();

        /** The connection ended before its first handshake did. Returns whether to try again without backing off. */
        default boolean failed() {
            return false;
        }
    }

    /** Starts a topic on a connection. */
    public interface Opening {
        Topic open(Session session, Hello hello, long nowNanos);
    }

    final Endpoint endpoint;
    final Channel channel;
    private final RedialingConnection connection;
    private final DirectoryReplica replica;
    private final DirectoryExchange exchange;
    private final long dialledNanos;
    private final Queue<Long> unansweredNanos = new ArrayDeque<>();
    private @Nullable Topic topic;
    private @Nullable Long boot;
    private @Nullable Long askedNanos;
    private boolean established;
    private long beatNanos;
    private long theirSerial;
    private long announcedSerial;

    Session(
            RedialingConnection connection,
            Dialer dialer,
            Endpoint endpoint,
            DirectoryReplica replica,
            boolean toAuthority,
            long nowNanos) {
        this.connection = connection;
        this.endpoint = endpoint;
        this.replica = replica;
        dialledNanos = nowNanos;
        channel = new Channel(dialer.dial(endpoint, this), true);
        exchange = new DirectoryExchange(
                channel,
                toAuthority ? replica.storeWithNoBudget() : replica.store(this::isEstablished),
                replica.algorithms());
    }

    public Optional<Topic> topic() {
        return Optional.ofNullable(topic);
    }

    /** Whether the other end has proved who it is. */
    public boolean isEstablished() {
        return established;
    }

    /** Whether the process with this boot id is the one that said hello. */
    public boolean reaches(long otherBoot) {
        return boot != null && boot == otherBoot;
    }

    public Channel channel() {
        return channel;
    }

    /** Runs this once any directory that is on its way has come. */
    public void whenSettled(LongConsumer action, long nowNanos) {
        exchange.whenSettled(action, nowNanos);
    }

    /** Sends the first message of a handshake, which must end in {@link #completed} in time. Our directory goes first. */
    public void ask(Message message, long nowNanos) {
        askedNanos = nowNanos;
        if (announcedSerial < replica.current().serial()) {
            announceIfAhead();
        }
        channel.send(message);
    }

    /** A handshake has ended well. */
    public void completed(long nowNanos) {
        askedNanos = null;
        if (!established) {
            established = true;
            channel.trust();
            beat(nowNanos);
        }
    }

    public void beat(long nowNanos) {
        beatNanos = nowNanos;
        unansweredNanos.add(nowNanos);
        channel.send(requireNonNull(topic).beat(replica.current().serial(), nowNanos));
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        try {
            handle(channel.receive(bytes), nowNanos);
        } catch (OtherWireVersion other) {
            connection.speaks(other.version());
            throw other;
        }
        connection.afterMessage(nowNanos);
    }

    @Override
    public void closed(String reason, long nowNanos) {
        connection.lost(reason, !established && topic != null && topic.failed(), nowNanos);
    }

    /** Each heartbeat has its own deadline, so that a delay cannot creep up on the connection. */
    void tick(long nowNanos) {
        if (topic == null && nowNanos - dialledNanos > Timing.HELLO_NANOS) {
            closed("no answer", nowNanos);
        } else if (askedNanos != null && nowNanos - askedNanos > Timing.HANDSHAKE_NANOS) {
            closed("the handshake was not answered", nowNanos);
        } else if (!unansweredNanos.isEmpty()
                && nowNanos - unansweredNanos.element() > Timing.SILENCE_NANOS - Timing.BEAT_NANOS) {
            closed("no heartbeat", nowNanos);
        } else if (established && nowNanos - beatNanos >= Timing.BEAT_NANOS) {
            beat(nowNanos);
        }
    }

    /** Whether this connection cannot be to the process with this boot id, or has had time to show that it is. */
    boolean isUselessFor(long runningBoot, long nowNanos) {
        return boot == null ? nowNanos - dialledNanos > Timing.PROMPT_NANOS : boot != runningBoot;
    }

    private void handle(Message message, long nowNanos) {
        if (topic == null) {
            if (!(message instanceof Hello hello)) {
                throw message.unexpected();
            }
            boot = hello.boot();
            theirSerial = hello.directorySerial();
            connection.speaks(Message.VERSION);
            topic = connection.opening.open(this, hello, nowNanos);
        } else if (message instanceof Beat answer && !unansweredNanos.isEmpty()) {
            long sentNanos = unansweredNanos.remove();
            theirSerial = answer.directorySerial();
            connection.heard(sentNanos);
            topic.answered(answer, sentNanos, nowNanos);
            exchange.checkDeadline(nowNanos);
            announceIfAhead();
        } else if (!exchange.handle(message, nowNanos)) {
            topic.received(message, nowNanos);
        }
    }

    private void announceIfAhead() {
        if (theirSerial < replica.current().serial()) {
            announcedSerial = replica.current().serial();
            exchange.announce(replica.current().announcement());
        }
    }
}
