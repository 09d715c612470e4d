package org.cep.host.yaml;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** A value and its place in the file. Each accessor refuses a value of another shape. */
public final class Node {
    private static final Pattern INTEGER = Pattern.compile("(?i)\\+?(?:0x(\\p{XDigit}{1,15})|(\\d{1,18}))");
    private static final Set<String> TRUE = Set.of("true", "yes", "on");
    private static final Set<String> FALSE = Set.of("false", "no", "off");

    record Entry(Place place, String key, Node value) {}

    private final Place place;
    private final String label;
    private final String verbatim;
    private final String text;
    private final @Nullable List<Node> items;
    private final @Nullable List<Entry> entries;

    private Node(Place place, String label, String text, @Nullable List<Node> items, @Nullable List<Entry> entries) {
        this.place = place;
        this.label = label;
        this.verbatim = text;
        this.text = text.strip();
        this.items = items;
        this.entries = entries;
    }

    static Node scalar(Place place, String label, String text) {
        return new Node(place, label, text, null, null);
    }

    static Node list(Place place, String label, List<Node> items) {
        return new Node(place, label, "", List.copyOf(items), null);
    }

    static Node mapping(Place place, String label, List<Entry> entries) {
        return new Node(place, label, "", null, List.copyOf(entries));
    }

    public int line() {
        return place.line();
    }

    /** The refusal of this value, for the caller to throw. */
    public Problem problem(String cause) {
        return place.problem(cause);
    }

    public boolean isMapping() {
        return entries != null;
    }

    public boolean isList() {
        return items != null;
    }

    /** Whether nothing was written here. */
    public boolean isEmpty() {
        return !isMapping() && !isList() && text.isEmpty();
    }

    /** The scalar as it was typed, without spaces around it; never empty. */
    public String text() {
        if (text.isEmpty()) {
            throw problem(label + (isEmpty() ? " has no value" : " takes a single value, not " + shape()));
        }
        return text;
    }

    /** As {@link #text}, with any spaces that its quotes enclose. */
    public String verbatim() {
        return verbatim.endsWith("\n") || text.isEmpty() ? text() : verbatim;
    }

    /** The scalar as the parser reads it. The parser's {@link Problem} gets this value's place. */
    public <T> T as(Function<String, T> parser) {
        String typed = text();
        try {
            return parser.apply(typed);
        } catch (Problem e) {
            throw problem(String.valueOf(e.getMessage()));
        }
    }

    /** A whole number: decimal, even with leading zeros, or hexadecimal behind {@code 0x}. */
    public long integer(long min, long max) {
        var digits = INTEGER.matcher(text());
        if (digits.matches()) {
            long value =
                    digits.group(1) != null ? Long.parseLong(digits.group(1), 16) : Long.parseLong(digits.group(2));
            if (min <= value && value <= max) {
                return value;
            }
        }
        throw problem(label + " must be a whole number from " + min + " to " + max + ", not " + Text.quote(text));
    }

    public boolean flag() {
        String word = text().toLowerCase(Locale.ROOT);
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw problem(label + " must be true or false, not " + Text.quote(text));
        }
        return TRUE.contains(word);
    }

    /** The choice that the scalar names; {@code what} is the kind of thing, such as "preset". */
    public <T> T oneOf(String what, Collection<? extends T> choices, Function<T, String> nameOf) {
        for (T choice : choices) {
            if (Spelling.same(nameOf.apply(choice), text())) {
                return choice;
            }
        }
        throw problem("unknown " + what + " " + Text.quote(text()) + "; "
                + Spelling.suggest(text, choices.stream().map(nameOf).toList()));
    }

    /** As {@link #oneOf(String, Collection, Function)}, for choices under their names. */
    public <T> T oneOf(String what, Map<String, T> choices) {
        return oneOf(what, new TreeMap<>(choices).entrySet(), Map.Entry<String, T>::getKey)
                .getValue();
    }

    /** The entries of a list. Any other value counts as a list of one, and no value as an empty list. */
    public List<Node> items() {
        return items != null ? items : isEmpty() ? List.of() : List.of(this);
    }

    /** As {@link #items}, with at least one entry and at most {@code max}. */
    public List<Node> oneOrMore(int max) {
        if (items().isEmpty()) {
            throw problem(label + " has no value");
        }
        if (items().size() > max) {
            throw items().get(max).problem(label + " takes at most " + max + " entries");
        }
        return items();
    }

    /** The settings here, refusing any other key and any key given twice. No value counts as no settings. */
    public Mapping mapping(String... keys) {
        return new Mapping(place, label, entries(keys), List.of(keys));
    }

    /** One setting, whatever other keys there are. */
    public Optional<Node> peek(String key) {
        return isMapping() ? only(key).get(key) : Optional.empty();
    }

    /** How many settings there are here. */
    public int size() {
        return entries == null ? 0 : entries.size();
    }

    /** On one line, in brackets and braces, for people to read. */
    public String inline() {
        if (items != null) {
            return items.stream().map(Node::inline).collect(Collectors.joining(", ", "[", "]"));
        }
        return entries == null
                ? text
                : entries.stream()
                        .map(entry -> entry.key() + ": " + entry.value().inline())
                        .collect(Collectors.joining(", ", "{", "}"));
    }

    Mapping only(String key) {
        List<Entry> wanted = entries(key).stream()
                .filter(entry -> Spelling.same(entry.key(), key))
                .toList();
        return new Mapping(place, label, wanted, List.of(key));
    }

    private List<Entry> entries(String... keys) {
        if (entries == null && !isEmpty()) {
            throw problem(label + " takes settings such as '" + keys[0] + ": ...', not " + shape());
        }
        return entries == null ? List.of() : entries;
    }

    private String shape() {
        return isList() ? "a list" : isMapping() ? "settings" : Text.quote(text);
    }
}
