package org.cep.core.plan;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/**
 * What the stages make of one publisher's traffic: how it is sent, and who admits it plain. This is the only copy of
 * these rules. The CEPs forward by it, and the authority tells from it what a change would cut off.
 *
 * @param ceiling the latest stage that any CEP can be in for this traffic
 * @param publisher the stage of the publisher's CEP for it, if there is one
 * @param revoked whether the publisher's CEP was revoked, and no other has taken its place
 */
public record StageRules(Stage ceiling, Optional<Stage> publisher, boolean revoked, Mode mode) {
    /** Traffic from an address that is bound to no CEP. */
    public static final StageRules STRANGER = new StageRules(Stage.ENFORCE, Optional.empty(), false, Mode.PLAIN);

    /** Traffic from the devices of a revoked CEP. */
    public static final StageRules REVOKED = new StageRules(Stage.ENFORCE, Optional.empty(), true, Mode.PLAIN);

    /**
     * A stream of the policy. A CEP in monitor may not be in its cable yet, and a stream with no known subscribers may
     * have some.
     *
     * @param stages the stage of each IED's CEP
     * @param isRevoked as {@link Directory#isRevokedIed}
     */
    public static StageRules of(
            StreamPolicy stream, Function<String, Optional<Stage>> stages, Predicate<String> isRevoked) {
        boolean allOpen = !stream.subscribers().isEmpty()
                && stream.subscribers().stream()
                        .allMatch(
                                ied -> isRevoked.test(ied) || stages.apply(ied).orElse(Stage.MONITOR) != Stage.MONITOR);
        Optional<Stage> publisher = stages.apply(stream.publisher()).map(stream.stage()::earlier);
        return new StageRules(
                stream.stage(),
                publisher,
                isRevoked.test(stream.publisher()),
                mode(publisher.orElse(Stage.MONITOR), allOpen));
    }

    /** Traffic outside the policy. Nothing says who receives it, unless it is unicast to a CEP that is past monitor. */
    public static StageRules unlisted(Stage publisher, boolean toCepPastMonitor) {
        return new StageRules(Stage.ENFORCE, Optional.of(publisher), false, mode(publisher, toCepPastMonitor));
    }

    /**
     * The stage that a CEP's devices are in, for a CEP that is on both PRP LANs. A RedBox passes on whichever copy comes
     * first, so the LAN that is behind decides, and one that never had a CEP is as good as in monitor.
     */
    public static Stage onBothLans(Role cep, Optional<Role> partner, Collection<Revocation> revocations) {
        if (partner.isPresent()) {
            return cep.stage().earlier(partner.get().stage());
        }
        return cep.lan() == Lan.BOTH
                        || revocations.stream().anyMatch(gone -> gone.role().isPartnerOf(cep))
                ? cep.stage()
                : Stage.MONITOR;
    }

    /** The stage that a CEP in this one has for the traffic. */
    public Stage at(Stage cep) {
        return cep.earlier(ceiling);
    }

    public boolean admitsPlain(Stage subscriber) {
        return switch (at(subscriber)) {
            case MONITOR -> true;
            case PERMISSIVE -> mode == Mode.PLAIN && !revoked;
            case ENFORCE -> false;
        };
    }

    /**
     * For a CEP that the stream does not list. Its device may listen all the same, which no CEP can see, so until it
     * enforces it delivers whatever it can read.
     */
    public boolean admitsPlainUnsubscribed(Stage cep) {
        return admitsPlain(cep) || (cep != Stage.ENFORCE && !revoked);
    }

    private static Mode mode(Stage publisher, boolean everySubscriberOpens) {
        return switch (publisher) {
            case MONITOR -> Mode.PLAIN;
            case PERMISSIVE -> everySubscriberOpens ? Mode.SEALED : Mode.COMPATIBLE;
            case ENFORCE -> Mode.SEALED;
        };
    }
}
