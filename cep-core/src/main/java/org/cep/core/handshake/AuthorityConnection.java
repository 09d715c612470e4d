package org.cep.core.handshake;

import java.util.Optional;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.session.RedialingConnection;
import org.cep.core.session.Session;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.RateLimit;

/** The subscription to the authority, whenever it can be reached. */
public final class AuthorityConnection {
    private final HandshakeContext context;
    private final RedialingConnection connection;
    private final RateLimit resolutions;

    public AuthorityConnection(HandshakeContext context, Dialer dialer, long nowNanos) {
        this.context = context;
        resolutions = new RateLimit(1, 4, nowNanos);
        connection = new RedialingConnection(
                dialer,
                context.self().membership().authorityEndpoints(),
                context.replica(),
                true,
                (session, hello, now) -> new Subscription(
                        context, context.algorithms().inForce().kems().getFirst(), session, hello, now),
                context::settleSoon,
                nowNanos);
    }

    public RedialingConnection connection() {
        return connection;
    }

    public void tick(long nowNanos) {
        connection.tick(nowNanos);
        context.replica()
                .directory()
                .byCepId(context.self().cepId())
                .ifPresent(own -> subscription()
                        .ifPresent(open -> open.amend(own, context.algorithms().configured())));
    }

    public void redial(long nowNanos) {
        connection.redial(nowNanos);
    }

    public void resolve(String nameOrDevice, long nowNanos) {
        if (resolutions.admits(nowNanos)) {
            established().ifPresent(session -> session.channel().send(new Message.Resolve(nameOrDevice)));
        }
    }

    public void report(Health health, long nowNanos) {
        subscription().ifPresent(open -> open.report(health, nowNanos));
    }

    /** Whether the authority has said, on this connection, that it has no later directory than ours. */
    public boolean confirmsOurDirectory() {
        return subscription().filter(Subscription::confirmsOurDirectory).isPresent();
    }

    /** The control address of another process with our identity, while the authority says that there is one. */
    public Optional<Endpoint> cloneAt(long nowNanos) {
        return subscription().flatMap(open -> open.cloneAt(nowNanos));
    }

    private Optional<Session> established() {
        return connection.session().filter(Session::isEstablished);
    }

    private Optional<Subscription> subscription() {
        return established().flatMap(Session::topic).map(Subscription.class::cast);
    }
}
