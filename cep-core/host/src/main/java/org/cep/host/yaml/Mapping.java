package org.cep.host.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Settings whose keys have been checked. Ask for a key as it was spelled to {@link Node#mapping}. */
public final class Mapping {
    private final Place place;
    private final String label;
    private final Map<String, Node.Entry> entries = new LinkedHashMap<>();

    Mapping(Place place, String label, List<Node.Entry> written, List<String> known) {
        this.place = place;
        this.label = label;
        for (Node.Entry entry : written) {
            String key = known.stream()
                    .filter(candidate -> Spelling.same(candidate, entry.key()))
                    .findFirst()
                    .orElseThrow(() -> unknown(entry, known));
            Node.Entry first = entries.putIfAbsent(key, entry);
            if (first != null) {
                throw entry.place()
                        .problem(Text.quote(entry.key()) + " is already set on line "
                                + first.place().line());
            }
        }
    }

    /** The keys that are present, in the file's order. */
    public List<String> keys() {
        return List.copyOf(entries.keySet());
    }

    public Optional<Node> get(String key) {
        return Optional.ofNullable(entries.get(key)).map(Node.Entry::value);
    }

    /** The value, or an empty one if the key is missing: for lists and settings that may be left out. */
    public Node section(String key) {
        return get(key).orElseGet(() -> Node.scalar(place, Text.quote(key), ""));
    }

    public Node require(String key) {
        return get(key).orElseThrow(() -> place.problem(label + " needs '" + key + "'"));
    }

    private Problem unknown(Node.Entry entry, List<String> known) {
        String key = entry.key();
        String advice;
        if (key.contains(":")) {
            advice = "put a space after the colon, or the whole value in quotes";
        } else if (key.equals("<<")) {
            advice = "merging is not supported, so write the settings out";
        } else if (entry.value().isEmpty() && !key.isEmpty() && Character.isDigit(key.charAt(0))) {
            advice = "if it is one of several values, put them in [ ]";
        } else {
            advice = Spelling.suggest(key, known);
        }
        return entry.place().problem("unknown key " + Text.quote(key) + " in " + label + "; " + advice);
    }
}
