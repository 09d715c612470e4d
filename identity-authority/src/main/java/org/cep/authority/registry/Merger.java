package org.cep.authority.registry;

import java.util.ArrayList;
import java.util.List;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.wire.Bytes;

/**
 * Joins the database with another directory that this authority signed: one from a backup, or one that a CEP kept
 * while the authority was restored to an earlier time. A revocation on either side stands.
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
                Directory merged = withBindings(withRevocations(ours, other, changes), other, changes);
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
            if (!merged.isRevoked(revocation.unit())) {
                merged = merged.with(revocation);
                changes.add(revocation.name() + " had been revoked, and is revoked again");
            }
        }
        return merged;
    }

    private static Directory withBindings(Directory ours, Directory other, List<String> changes) {
        Directory merged = ours;
        for (Binding binding : other.bindings()) {
            if (ours.isRevoked(binding.unit()) || ours.byUnit(binding.unit()).isPresent()) {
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
