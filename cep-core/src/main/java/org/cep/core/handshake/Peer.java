package org.cep.core.handshake;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.keys.HeldKeys;
import org.cep.core.session.DelayedSerial;
import org.cep.core.session.RedialingConnection;
import org.cep.core.session.Session;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.jspecify.annotations.Nullable;

/** Another CEP on the bus: the connection on which we grant it keys, and the one on which it grants us its own. */
public final class Peer {
    private final HandshakeContext context;
    private final HeldKeys held;
    private final RedialingConnection connection;
    private final DelayedSerial agreed = new DelayedSerial(Timing.RETIRE_NANOS);
    private Binding binding;
    private String kem = "";
    private @Nullable Link incoming;
    private @Nullable Long boot;
    private @Nullable Runnable confirmation;

    public Peer(HandshakeContext context, Binding binding, Dialer dialer, Consumer<TrafficKey> retire, long nowNanos) {
        this.context = context;
        this.binding = binding;
        held = new HeldKeys(binding.cepId(), context.sequence(), retire);
        connection = new RedialingConnection(
                dialer,
                List.of(binding.control()),
                context.replica(),
                false,
                (session, hello, now) -> new Granting(context, this, session, hello, now),
                context::settleSoon,
                nowNanos);
    }

    public long cepId() {
        return binding.cepId();
    }

    public Binding binding() {
        return binding;
    }

    public HeldKeys held() {
        return held;
    }

    public RedialingConnection connection() {
        return connection;
    }

    /** The KEM of our last grant to it, or empty. */
    public String kem() {
        return kem;
    }

    /** The latest directory that it held when we did, long enough ago for the frames from before to have arrived. */
    public long agreedSerial() {
        return agreed.get();
    }

    public void rebind(Binding newBinding, long nowNanos) {
        boolean rotated = !binding.identity().equals(newBinding.identity());
        binding = newBinding;
        connection.moveTo(List.of(binding.control()), nowNanos);
        if (rotated) {
            connection.retry(nowNanos);
        }
    }

    public void tick(long nowNanos) {
        if (!connection.isDue(nowNanos)) {
            connection.tick(nowNanos);
        }
        advance(nowNanos);
        granting().filter(Granting::owesGrant).ifPresent(granting -> granting.catchUp(nowNanos));
    }

    /** The data threads have a new table. */
    public void catchUp(long nowNanos) {
        Runnable owed = confirmation;
        confirmation = null;
        if (owed != null) {
            owed.run();
        }
        granting().ifPresent(granting -> granting.catchUp(nowNanos));
    }

    /** Whether it is time to dial it, or it lacks a key and no handshake is under way. */
    public boolean wantsHandshake(long nowNanos) {
        return connection.isDue(nowNanos)
                || granting().filter(Granting::wantsHandshake).isPresent();
    }

    /** Only if it {@link #wantsHandshake}. */
    public void startHandshake(long nowNanos) {
        granting().ifPresentOrElse(granting -> granting.request(nowNanos), () -> connection.tick(nowNanos));
    }

    /** Ends the connection that it made, so that it must make another and hear our offer afresh. */
    public void dismiss() {
        if (incoming != null) {
            incoming.close();
            incoming = null;
        }
    }

    /** It is a peer no more. */
    public void close() {
        dismiss();
        connection.hangUp();
        held.eraseAll();
    }

    /** It may hear that we hold its keys only once the data threads do. */
    void confirmAfterNextTable(Runnable send) {
        confirmation = send;
        context.tableOutdated();
    }

    /** Comes before anything else that is said to it, since that may list those keys. */
    void confirmNow(long nowNanos) {
        if (confirmation != null) {
            context.settle(nowNanos);
        }
    }

    void grantedWith(Kem chosen) {
        kem = chosen.name();
    }

    /**
     * It has proved itself on a new connection. Ending the old one keeps its grants in order, and calling back at once
     * is how a CEP that has just started gets its publishers' keys.
     */
    void calledOn(Link link, long callerBoot, long nowNanos) {
        dismiss();
        incoming = link;
        if (boot != null && boot != callerBoot && context.subscribers().forgetHeld(cepId())) {
            context.tableOutdated();
        }
        boot = callerBoot;
        connection.seenAlive(callerBoot, nowNanos);
    }

    /** Takes in its heartbeat as a publisher. */
    void heard(Message.Beat beat, long ownSerial, long nowNanos) {
        held.keepOnly(beat.keyIds(), nowNanos);
        held.clock().ifPresent(clock -> clock.exchanged(beat.stamp(), beat.echo(), nowNanos));
        if (beat.directorySerial() == ownSerial) {
            agreed.note(ownSerial, nowNanos);
        }
        advance(nowNanos);
    }

    void advance(long nowNanos) {
        boolean keysChanged = held.advance(nowNanos);
        if (agreed.advance(nowNanos) || keysChanged) {
            context.tableOutdated();
        }
    }

    private Optional<Granting> granting() {
        return connection.session().flatMap(Session::topic).map(Granting.class::cast);
    }
}
