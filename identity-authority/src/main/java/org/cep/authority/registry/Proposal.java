package org.cep.authority.registry;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Bytes;

/** A change of roles or streams on one bus that has been worked out, but not stored. */
public record Proposal(Directory before, Directory after) {
    public static Proposal of(Directory directory) {
        return new Proposal(directory, directory);
    }

    /** Changes the bindings all at once, so that an IED or a device can pass from one CEP to another. */
    public Proposal withBindings(Collection<Binding> bindings) {
        Map<String, Bytes> entries = new TreeMap<>(after.entries());
        bindings.forEach(binding ->
                entries.putAll(Directory.empty(after.bus()).with(binding).entries()));
        return new Proposal(before, new Directory(after.bus(), before.serial() + 1, entries));
    }

    public Proposal withStreams(Collection<StreamPolicy> streams) {
        return new Proposal(before, after.withStreams(streams));
    }

    public Proposal withEachStream(UnaryOperator<StreamPolicy> change) {
        return withStreams(after.streams().stream().map(change).toList());
    }

    public boolean changesAnything() {
        return !before.entries().equals(after.entries());
    }
}
