package org.cep.core.keying;

import java.util.List;
import java.util.function.Function;
import org.cep.core.crypto.Kem;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;
import org.cep.core.wire.Link;
import org.jspecify.annotations.Nullable;

/** Another CEP on the bus: the connection on which we grant it keys, and the one on which it grants us its own. */
final class Peer {
    private final OwnKeys ownKeys;
    private final HeldKeys held = new HeldKeys();
    private final RedialingConnection call;
    private Binding binding;
    private String kem = "";
    private @Nullable Link incoming;
    private @Nullable Long boot;

    Peer(Binding binding, OwnKeys ownKeys, Function<Peer, RedialingConnection> call) {
        this.binding = binding;
        this.ownKeys = ownKeys;
        this.call = call.apply(this);
    }

    long cepId() {
        return binding.cepId();
    }

    Binding binding() {
        return binding;
    }

    HeldKeys held() {
        return held;
    }

    RedialingConnection call() {
        return call;
    }

    /** The KEM of our last grant to it, or empty. */
    String kem() {
        return kem;
    }

    void grantedWith(Kem chosen) {
        kem = chosen.name();
    }

    void rebind(Binding newBinding, long nowNanos) {
        if (binding.stage() == Stage.MONITOR && newBinding.stage() != Stage.MONITOR) {
            // It may have been out of its cable, so that its windows lack frames which its device has had.
            ownKeys.outdate(cepId());
        }
        if (!binding.identity().equals(newBinding.identity())) {
            // Whoever had its old identity key could have been granted these.
            ownKeys.outdate(cepId());
        }
        binding = newBinding;
        call.moveTo(List.of(binding.control()), nowNanos);
    }

    /**
     * It has proved itself on a new connection. Ending the old one keeps its grants in order, and calling back at once
     * is how a CEP that has just started gets its publishers' keys.
     */
    void calledOn(Link link, long callerBoot, long nowNanos) {
        dismiss();
        incoming = link;
        runsAs(callerBoot);
        call.seenAlive(callerBoot, nowNanos);
    }

    void runsAs(long newBoot) {
        if (boot != null && boot != newBoot) {
            ownKeys.forgottenBy(cepId());
        }
        boot = newBoot;
    }

    void catchUp(long nowNanos) {
        call.established().ifPresent(session -> ((Granting) session.topic()).catchUp(nowNanos));
    }

    /** Ends the connection that it made, so that it must make another and hear our offer afresh. */
    void dismiss() {
        if (incoming != null) {
            incoming.close();
            incoming = null;
        }
    }
}
