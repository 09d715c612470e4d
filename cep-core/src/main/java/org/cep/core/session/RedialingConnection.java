package org.cep.core.session;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;

/** A connection that this CEP makes and keeps making, backing off while that fails. */
public final class RedialingConnection {
    private static final long FIRST_RETRY_NANOS = 100_000_000;
    private static final long LAST_RETRY_NANOS = 2_000_000_000;

    final Session.Opening opening;
    private final Dialer dialer;
    private final DirectoryReplica replica;
    private final boolean toAuthority;
    private final LongConsumer afterMessage;
    private List<Endpoint> endpoints;
    private @Nullable Session session;
    private int attempts;
    private long retryNanos;
    private long backoffNanos = FIRST_RETRY_NANOS;
    private long heardNanos;
    private @Nullable String trouble;
    private @Nullable Long hurriedFor;
    private int wireVersion = Message.VERSION;

    public RedialingConnection(
            Dialer dialer,
            List<Endpoint> endpoints,
            DirectoryReplica replica,
            boolean toAuthority,
            Session.Opening opening,
            LongConsumer afterMessage,
            long nowNanos) {
        this.dialer = dialer;
        this.endpoints = endpoints;
        this.replica = replica;
        this.toAuthority = toAuthority;
        this.opening = opening;
        this.afterMessage = afterMessage;
        retryNanos = nowNanos;
        heardNanos = nowNanos - Timing.BEAT_NANOS;
    }

    public void tick(long nowNanos) {
        if (session != null) {
            session.tick(nowNanos);
        } else if (isDue(nowNanos)) {
            session = new Session(
                    this, dialer, endpoints.get(attempts++ % endpoints.size()), replica, toAuthority, nowNanos);
            attempts %= endpoints.size();
        }
    }

    /** Whether the next tick would dial. */
    public boolean isDue(long nowNanos) {
        return session == null && nowNanos - retryNanos >= 0;
    }

    public void moveTo(List<Endpoint> newEndpoints, long nowNanos) {
        if (!endpoints.equals(newEndpoints)) {
            endpoints = newEndpoints;
            redial(nowNanos);
        }
    }

    /**
     * The other end has just shown that it runs with this boot id: stop waiting on, or talking to, anything else. Only
     * once until that has worked, or two ends whose handshakes fail would hurry each other for ever.
     */
    public void seenAlive(long boot, long nowNanos) {
        if ((session == null || session.isUselessFor(boot, nowNanos)) && (hurriedFor == null || hurriedFor != boot)) {
            hurriedFor = boot;
            redial(nowNanos);
        }
    }

    /** Something that may have made the handshakes fail has changed. */
    public void retry(long nowNanos) {
        if (hasFailed() && !isUp()) {
            redial(nowNanos);
        }
    }

    public void redial(long nowNanos) {
        hangUp();
        retryNanos = nowNanos;
        backoffNanos = FIRST_RETRY_NANOS;
        tick(nowNanos);
    }

    public void hangUp() {
        if (session != null) {
            session.channel.close();
            session.topic().ifPresent(Session.Topic::closed);
            session = null;
        }
    }

    public Optional<Session> session() {
        return Optional.ofNullable(session);
    }

    public boolean isUp() {
        return session != null && session.isEstablished();
    }

    public boolean hasFailed() {
        return trouble != null;
    }

    /** The version in the other end's last hello, which nothing authenticates. Ours until there has been one. */
    public int wireVersion() {
        return wireVersion;
    }

    /**
     * Why the connection is down, once that has lasted long enough to tell anyone. A handshake alone does not end that.
     * Only the authority can say that there is no revocation, so its silence counts before any deadline has passed.
     */
    public Optional<String> outage(long nowNanos) {
        if (nowNanos - heardNanos < Timing.ALARM_NANOS + Timing.BEAT_NANOS) {
            return Optional.empty();
        }
        return trouble == null && toAuthority && session != null
                ? Optional.of(session.endpoint + ": no answer")
                : Optional.ofNullable(trouble);
    }

    void speaks(int version) {
        wireVersion = version;
    }

    void afterMessage(long nowNanos) {
        afterMessage.accept(nowNanos);
    }

    /** A heartbeat was answered. The answer may have been held back, so it only vouches for the time of the question. */
    void heard(long beatNanos) {
        heardNanos = beatNanos;
        backoffNanos = FIRST_RETRY_NANOS;
        trouble = null;
        hurriedFor = null;
    }

    void lost(String reason, boolean retryAtOnce, long nowNanos) {
        trouble = requireNonNull(session).endpoint + ": " + reason;
        hangUp();
        retryNanos = nowNanos + (retryAtOnce ? 0 : backoffNanos);
        backoffNanos = Math.min(backoffNanos * 2, LAST_RETRY_NANOS);
    }
}
