package org.cep.core.plan;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Suite;
import org.cep.core.wire.Problem;

/**
 * The algorithms in force: the operator's choices, less what the directory has withdrawn. A withdrawn frame algorithm is
 * still accepted, since it is for a key's publisher to leave it, once all of its subscribers can follow.
 */
public record EffectiveAlgorithms(Protection configured, Suite allowed, Protection inForce) {
    public static EffectiveAlgorithms of(Protection configured, Directory directory, Algorithms table) {
        Suite allowed = directory.allowed(table);
        return new EffectiveAlgorithms(configured, allowed, configured.within(allowed));
    }

    /** A withdrawn KEM might give our keys away, so it is not even a last resort. */
    public void requireAllowed(Kem kem) {
        if (!allowed.kems().contains(kem.name())) {
            throw new Problem("the authority has withdrawn " + kem.name());
        }
    }

    /** The first of a peer's proposals that may be used here. */
    public Kem chooseKem(List<String> proposed, String ownName, Algorithms table) {
        List<Kem> accepted = proposed.stream()
                .filter(configured.accept()::contains)
                .flatMap(name -> table.kem(name).stream())
                .toList();
        if (accepted.isEmpty()) {
            throw new Problem("protection.accept at " + ownName + " has none of " + proposed);
        }
        return accepted.stream()
                .filter(kem -> allowed.kems().contains(kem.name()))
                .findFirst()
                .orElseThrow(() -> new Problem("the authority has withdrawn " + Suite.names(accepted)));
    }

    /** A peer's public key, if its algorithm may still be used. */
    public Identity identityOf(Binding peer) {
        String algorithm = peer.identity().algorithm();
        if (!configured.accept().contains(Protection.IDENTITY + algorithm)) {
            throw new Problem("protection.accept excludes " + algorithm + ", the identity algorithm of " + peer.name());
        }
        if (!allowed.identities().contains(algorithm)) {
            throw new Problem(
                    "the authority has withdrawn " + algorithm + ", the identity algorithm of " + peer.name());
        }
        return peer.identity();
    }

    /** The algorithm to which a CEP with this key must move, if it must. */
    public Optional<SignatureScheme> identityDue(Identity own) {
        return Suite.names(inForce.identities()).contains(own.algorithm())
                ? Optional.empty()
                : Optional.of(inForce.identities().getFirst());
    }

    /** The alarms, given the algorithms of our keys, which a stream's policy or a stage may have chosen. */
    public Stream<Alarm> alarms(Stream<String> sealing) {
        Suite left = configured.choices().within(allowed);
        return Stream.concat(
                        Stream.of(Suite.Kind.KEM, Suite.Kind.IDENTITY)
                                .filter(kind -> left.get(kind).isEmpty())
                                .map(kind -> "every choice in protection." + kind + " is withdrawn; allowed are "
                                        + String.join(", ", allowed.get(kind))),
                        sealing.distinct()
                                .filter(name -> !allowed.frames().contains(name))
                                .map(name ->
                                        "frames are sealed with " + name + " for want of another choice; allowed are "
                                                + String.join(", ", allowed.frames())))
                .map(detail -> new Alarm(Alarm.Kind.ALGORITHM_WITHDRAWN, detail));
    }
}
