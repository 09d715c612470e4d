package org.cep.authority.registry;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/**
 * Joins the database with another directory that this authority signed: one from a backup, or one that a CEP kept
 * while the authority was restored to an earlier time. A revocation or a later key on either side stands; roles, the
 * stream policy, the learned streams, the central rules and the allowed algorithms come from the side with the higher serial.
 */
public final class Merger {
    private Merger() {}

    /** Returns what changed, in words. Afterwards the database's directory is {@code other} or follows it. */
    public static List<String> merge(Database database, Directory other) {
        return database.atomically(() -> {
            Directory ours = database.directory(other.bus());
            Bytes digest = other.digest();
            List<String> changes = new ArrayList<>();
            if (!ours.follows(other) && !ours.digest().equals(digest)) {
                Directory merged = withRevocations(ours, other, changes);
                // A merge itself adds one to the serial, so an equal serial on the other side is still news.
                if (other.serial() >= ours.serial()) {
                    merged = withPolicy(withRoles(merged, other, changes), other, changes);
                    merged = withAlgorithms(withLearned(merged, other, changes), other, changes);
                    merged = withRules(merged, other, changes);
                }
                merged = withBindings(withKeys(merged, other, changes), other, changes);
                merged = database.put(merged.withSerial(Math.max(ours.serial(), other.serial()) + 1));
                changes.add("bus " + ours.bus() + " went from directory " + ours.serial() + " to " + merged.serial());
            }
            database.remember(digest);
            return changes;
        });
    }

    private static Directory withRevocations(Directory ours, Directory other, List<String> changes) {
        Directory merged = ours;
        for (Revocation revocation : other.revocations()) {
            if (!merged.isRevoked(revocation.cepId())) {
                merged = merged.with(revocation);
                changes.add(revocation.name() + " had been revoked, and is revoked again");
            }
        }
        return merged;
    }

    private static Directory withPolicy(Directory ours, Directory newer, List<String> changes) {
        if (ours.streams().equals(newer.streams())) {
            return ours;
        }
        changes.add("the stream policy is again that of directory " + newer.serial());
        return ours.withStreams(newer.streams());
    }

    /** One that only we have may have been forgotten since. If it is still sent, it is learned again. */
    private static Directory withLearned(Directory ours, Directory newer, List<String> changes) {
        if (ours.learned().equals(newer.learned())) {
            return ours;
        }
        changes.add("the learned streams are again those of directory " + newer.serial());
        return ours.withLearned(newer.learned());
    }

    private static Directory withAlgorithms(Directory ours, Directory newer, List<String> changes) {
        if (newer.allowed().isEmpty() || newer.allowed().equals(ours.allowed())) {
            return ours;
        }
        changes.add("the allowed algorithms are again those of directory " + newer.serial());
        return ours.allowing(newer.allowed().get());
    }

    private static Directory withRules(Directory ours, Directory newer, List<String> changes) {
        if (ours.rules().equals(newer.rules())) {
            return ours;
        }
        changes.add("the central rules are again those of directory " + newer.serial());
        return ours.with(newer.rules());
    }

    private static Directory withKeys(Directory ours, Directory other, List<String> changes) {
        Directory merged = ours;
        for (Binding theirs : other.bindings()) {
            Binding own = ours.byCepId(theirs.cepId()).orElse(theirs);
            if (own.generation() < theirs.generation()) {
                merged = merged.with(
                        own.withIdentity(theirs.identity(), theirs.generation()).withAbilities(theirs.abilities()));
                changes.add(own.name() + " had replaced its key, and has the later one again");
            }
        }
        return merged;
    }

    private static Directory withRoles(Directory ours, Directory newer, List<String> changes) {
        try {
            return withRoles(ours, newer, (_, theirs) -> theirs, changes);
        } catch (Problem claimedTwice) {
            changes.add("devices and IEDs stay as they are here, since otherwise " + claimedTwice.getMessage());
            return withRoles(ours, newer, (own, theirs) -> own.withStage(theirs.stage()), changes);
        }
    }

    private static Directory withRoles(
            Directory ours, Directory newer, BinaryOperator<Role> choose, List<String> changes) {
        List<Binding> changed = ours.bindings().stream()
                .flatMap(own -> newer.byCepId(own.cepId()).stream()
                        .map(theirs -> own.withRole(choose.apply(own.role(), theirs.role())))
                        .filter(next -> !next.equals(own)))
                .toList();
        Directory merged = Proposal.of(ours).withBindings(changed).after();
        changed.forEach(
                binding -> changes.add(binding.name() + " has the role that it had in directory " + newer.serial()));
        return merged;
    }

    private static Directory withBindings(Directory ours, Directory other, List<String> changes) {
        Directory merged = ours;
        for (Binding binding : other.bindings()) {
            if (ours.isRevoked(binding.cepId()) || ours.byCepId(binding.cepId()).isPresent()) {
                continue;
            }
            boolean taken = ours.byName(binding.name()).isPresent()
                    || ours.bindings().stream()
                            .anyMatch(own -> own.role().overlap(binding.role()).isPresent());
            merged = taken ? merged.with(Revocation.of(binding)) : merged.with(binding);
            changes.add(binding.name()
                    + (taken
                            ? " is revoked, since its name or a device now belongs to another CEP"
                            : " had enrolled, and is bound again"));
        }
        return merged;
    }
}
