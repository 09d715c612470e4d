package org.cep.authority.cli;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Spelling;
import org.jspecify.annotations.Nullable;

/** Finds the buses and streams that an operator named. A stream is changed on every bus that has it, as PRP needs. */
final class Selection {
    private Selection() {}

    static List<Directory> buses(Database database, @Nullable String bus) {
        List<Directory> chosen = database.directories().stream()
                .filter(directory -> bus == null || directory.bus().equalsIgnoreCase(bus))
                .toList();
        if (chosen.isEmpty()) {
            throw new Problem(
                    bus == null
                            ? "no CEP has enrolled yet, and there is no policy"
                            : "bus " + Text.quote(bus) + " has no enrolled CEP and no policy");
        }
        return chosen;
    }

    /** The names as the policy spells them. Letter case counts only where it tells two streams apart. */
    static Set<String> streams(List<Directory> buses, List<String> typed) {
        List<String> known = buses.stream()
                .flatMap(bus -> bus.streams().stream())
                .map(StreamPolicy::name)
                .distinct()
                .sorted()
                .toList();
        Set<String> names = new HashSet<>();
        for (String name : typed) {
            List<String> found = known.contains(name)
                    ? List.of(name)
                    : known.stream().filter(name::equalsIgnoreCase).toList();
            if (found.size() != 1) {
                String hint = Spelling.suggest(name, known);
                throw new Problem("no stream is named " + Text.quote(name) + "; "
                        + (hint.startsWith("did") && hint.length() < 300
                                ? Text.printable(hint)
                                : "cep-authority policy export shows them"));
            }
            names.add(found.getFirst());
        }
        return names;
    }
}
