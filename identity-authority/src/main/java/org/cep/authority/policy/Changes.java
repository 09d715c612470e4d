package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Text;

/** Lists the difference between two directories, a line for each CEP or stream: + added, - removed, ~ changed. */
final class Changes {
    private Changes() {}

    static List<String> between(Directory before, Directory after) {
        List<String> lines = new ArrayList<>();
        for (Binding binding : after.bindings()) {
            Role old = before.byCepId(binding.cepId()).orElse(binding).role();
            List<String> parts = new ArrayList<>();
            compare(parts, "stage", old.stage(), binding.stage());
            compare(parts, "LAN", old.lan(), binding.lan());
            compare(
                    parts,
                    "IEDs",
                    PolicyText.all(old.ieds()),
                    PolicyText.all(binding.role().ieds()));
            compare(parts, "devices", PolicyText.all(old.devices()), PolicyText.all(binding.devices()));
            if (!parts.isEmpty()) {
                lines.add("~ CEP " + binding.name() + ": " + String.join("; ", parts));
            }
        }
        Map<String, StreamPolicy> gone = new HashMap<>();
        before.streams().forEach(stream -> gone.put(stream.name(), stream));
        // Sorting is most of the work in a large policy, so those that are unchanged go first.
        List<StreamPolicy> differing = after.streams().stream()
                .filter(stream -> !gone.remove(stream.name(), stream))
                .toList();
        for (StreamPolicy stream : PolicyText.byName(differing)) {
            StreamPolicy old = gone.remove(stream.name());
            if (old == null) {
                lines.add("+ " + stream.name() + ": " + describe(stream));
            } else {
                lines.add("~ " + stream.name() + ": " + difference(old, stream));
            }
        }
        PolicyText.byName(gone.values()).forEach(stream -> lines.add("- " + stream.name() + ": " + describe(stream)));
        return lines;
    }

    private static String describe(StreamPolicy stream) {
        return PolicyText.address(stream.address()) + "; publisher " + stream.publisher() + "; subscribers "
                + PolicyText.all(stream.subscribers())
                + (stream.stage() == Stage.ENFORCE ? "" : "; stage " + stream.stage())
                + (stream.pairwise() ? "; pairwise" : "")
                + (stream.algorithm().isEmpty() ? "" : "; " + stream.algorithm());
    }

    private static String difference(StreamPolicy old, StreamPolicy stream) {
        List<String> parts = new ArrayList<>();
        compare(parts, "address", PolicyText.address(old.address()), PolicyText.address(stream.address()));
        compare(parts, "reference", Text.quote(old.reference()), Text.quote(stream.reference()));
        compare(parts, "publisher", old.publisher(), stream.publisher());
        stream.subscribers().stream()
                .filter(ied -> !old.subscribers().contains(ied))
                .forEach(ied -> parts.add("adds subscriber " + ied));
        old.subscribers().stream()
                .filter(ied -> !stream.subscribers().contains(ied))
                .forEach(ied -> parts.add("removes subscriber " + ied));
        compare(parts, "stage", old.stage(), stream.stage());
        compare(parts, "pairwise", old.pairwise(), stream.pairwise());
        compare(parts, "algorithm", algorithm(old), algorithm(stream));
        return String.join("; ", parts);
    }

    private static String algorithm(StreamPolicy stream) {
        return stream.algorithm().isEmpty() ? "default" : stream.algorithm();
    }

    private static void compare(List<String> parts, String what, Object old, Object next) {
        if (!old.equals(next)) {
            parts.add(what + " " + old + " -> " + next);
        }
    }
}
