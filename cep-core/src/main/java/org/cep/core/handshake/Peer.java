package org.cep.core.handshake;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.core.control.CloneGuard;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.keys.HeldKeys;
import org.cep.core.session.DelayedSerial;
import org.cep.core.session.RedialingConnection;
import org.cep.core.session.Session;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.jspecify.annotations.Nullable;

/** Another CEP on the bus: the connection on which we grant it keys, and the one on which it grants us its own. */
public final class Peer {
    /** Longer than a peer takes to call back, or to notice a dead connection and make another. */
    private static final long ONE_WAY_NANOS = 12_000_000_000L;

    private final CloneGuard clones = new CloneGuard();
    private final HandshakeContext context;
    private final HeldKeys held;
    private final RedialingConnection connection;
    private final DelayedSerial agreed = new DelayedSerial(Timing.RETIRE_NANOS);
    private Binding binding;
    private String kem = "";
    private @Nullable Link incoming;
    private @Nullable Long boot;
    private @Nullable Long answeringNanos;
    private @Nullable Long heardNanos;
    private int busMtu = ForwardingTable.UNKNOWN_MTU;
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

    /** That of its bus port, or {@link ForwardingTable#UNKNOWN_MTU} until it has said. */
    public int busMtu() {
        return busMtu;
    }

    public boolean isCloned(long nowNanos) {
        return clones.isCloned(nowNanos);
    }

    /** Whether its own connection to us is alive. */
    public boolean calls(long nowNanos) {
        return heardNanos != null && nowNanos - heardNanos < 2 * Timing.BEAT_NANOS;
    }

    /** Whether it has long answered on our connection without being heard on one of its own. */
    public boolean onlyAnswers(long nowNanos) {
        return connection.isUp() && answeringNanos != null && nowNanos - answeringNanos > ONE_WAY_NANOS;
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

    /** Takes in its answer to our heartbeat. */
    void answered(Message.Beat answer, boolean first, long nowNanos) {
        if (answer.busMtu() > 0 && answer.busMtu() != busMtu) {
            busMtu = answer.busMtu();
            context.tableOutdated();
        }
        if (first || answeringNanos == null) {
            answeringNanos = nowNanos;
        }
    }

    /**
     * Throws a {@code Problem} at a clone. The process at the directory's address is never one, so all peers choose alike, and
     * a call to that address soon finds a restart whose closing was lost.
     */
    void admit(long callerBoot, long nowNanos) {
        boolean known = clones.hasRefused(callerBoot) || clones.isCloned(nowNanos);
        if (connection.session().filter(session -> session.reaches(callerBoot)).isEmpty()
                && clones.refuses(callerBoot, nowNanos)) {
            if (!known) {
                connection.seenAlive(callerBoot, nowNanos);
            }
            throw CloneGuard.refusal(binding.name());
        }
    }

    void callEnded(long callerBoot) {
        clones.disconnected(callerBoot);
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
    void heard(Message.Beat beat, long callerBoot, long ownSerial, long nowNanos) {
        clones.heard(callerBoot, nowNanos);
        heardNanos = nowNanos;
        answeringNanos = null;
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
