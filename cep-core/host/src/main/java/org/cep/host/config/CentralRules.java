package org.cep.host.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Names;
import org.cep.core.directory.RulesText;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Yaml;
import org.jspecify.annotations.Nullable;

/**
 * Reads a bus's central rules: {@code bypass} and {@code protection} for the bus, for groups and for single CEPs. A part
 * is read when it is first needed, so a CEP is not troubled by what is meant for others.
 */
public final class CentralRules {
    private static final int VERSION = 1;
    private static final int MAX_PARTS = 4096;

    /** The settings for the bus, a group or a CEP. */
    private static final class Part {
        private final Mapping written;
        private final String origin;
        private @Nullable CentralSettings settings;

        Part(Mapping written, String origin) {
            this.written = written;
            this.origin = origin;
        }

        CentralSettings settings() {
            if (settings == null) {
                Mapping protection = ProtectionChoices.settings(written.section("protection"));
                protection.get("psk-file").ifPresent(key -> {
                    throw key.problem("'psk-file' belongs in each CEP's own file: the authority holds no site key");
                });
                settings = CentralSettings.of(
                        origin, ProtectionChoices.read(protection, Algorithms.standard()), written.section("bypass"));
            }
            return settings;
        }
    }

    private final Part bus;
    private final List<Part> parts = new ArrayList<>();
    private final Map<String, List<Part>> byCep = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Node> mentions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private CentralRules(Node root) {
        root.peek("version").ifPresent(version -> {
            if (!version.text().matches(VERSION + "(\\.0)?")) {
                throw version.problem("this program reads version " + VERSION + " of central rules, not "
                        + Text.quote(version.text()));
            }
        });
        Mapping top = root.mapping("bypass", "protection", "groups", "ceps", "version");
        bus = new Part(top, "bus");
        parts.add(bus);
        named(top.section("ceps"), "name", "bypass", "protection")
                .forEach((name, written) -> add(new Part(written, "CEP " + name), List.of(written.require("name"))));
        named(top.section("groups"), "name", "ceps", "bypass", "protection")
                .forEach((name, written) -> add(
                        new Part(written, "group " + name),
                        written.require("ceps").items()));
    }

    /** Messages call the text by this name. */
    public static CentralRules parse(RulesText text, String name) {
        return new CentralRules(Yaml.parse(text.utf8().array(), name));
    }

    /** Of a text that is called by its version. */
    public static CentralRules parse(RulesText text) {
        return parse(text, "central rules " + text.version());
    }

    /** A file's text as a directory holds it, whatever its encoding and line endings. */
    public static RulesText load(Path file) {
        RulesText text = RulesText.of(Yaml.text(file));
        if (text.utf8().length() > RulesText.MAX_BYTES) {
            throw new Problem(Text.printable(file.toString()) + ": central rules may have at most "
                    + (RulesText.MAX_BYTES >> 10) + " KiB");
        }
        return text;
    }

    /** Reads every part, and throws the first {@code Problem} that any CEP would find. */
    public void check(Predicate<String> isCep) {
        parts.forEach(Part::settings);
        mentions.forEach((cep, place) -> {
            if (!isCep.test(cep)) {
                throw place.problem(
                        "no CEP or invitation is named " + Text.quote(cep) + "; cep-authority list shows them");
            }
            int rules = forCep(cep).rules().size();
            if (rules > BypassSection.MAX_RULES) {
                throw place.problem(
                        cep + " would have " + rules + " rules, and the limit is " + BypassSection.MAX_RULES);
            }
        });
    }

    /** Each rule, list of members and choice of protection as it is written, behind the name of its part. */
    public List<String> entries() {
        List<String> entries = new ArrayList<>();
        for (Part part : parts) {
            part.written.section("bypass").items().forEach(rule -> entries.add(part.origin + " rule " + rule.inline()));
            part.written.get("protection").ifPresent(node -> entries.add(part.origin + " protection " + node.inline()));
            part.written
                    .get("ceps")
                    .filter(_ -> !part.equals(bus))
                    .ifPresent(node -> entries.add(part.origin + " of " + node.inline()));
        }
        return entries;
    }

    /** The CEP's own part, then its groups' as they are written, then the bus's. */
    public CentralSettings forCep(String name) {
        return Stream.concat(byCep.getOrDefault(name, List.of()).stream(), Stream.of(bus))
                .map(Part::settings)
                .reduce(CentralSettings::before)
                .orElseThrow();
    }

    private void add(Part part, List<Node> members) {
        parts.add(part);
        for (Node member : members) {
            String cep = member.as(Names::check);
            mentions.putIfAbsent(cep, member);
            List<Part> own = byCep.computeIfAbsent(cep, _ -> new ArrayList<>());
            if (own.contains(part)) {
                throw member.problem(cep + " is listed twice");
            }
            own.add(part);
        }
    }

    private static Map<String, Mapping> named(Node list, String... keys) {
        if (list.items().size() > MAX_PARTS) {
            throw list.items().get(MAX_PARTS).problem("there are more entries than the limit of " + MAX_PARTS);
        }
        if (list.isMapping() && list.peek("name").isEmpty()) {
            throw list.problem("this takes a list, whose entries each start with '- name: ...'");
        }
        Map<String, Integer> lines = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Mapping> entries = new LinkedHashMap<>();
        for (Node item : list.items()) {
            Mapping written = item.mapping(keys);
            Node name = written.require("name");
            Integer first = lines.putIfAbsent(name.as(Names::check), name.line());
            if (first != null) {
                throw name.problem("the entry on line " + first + " is already named " + Text.quote(name.text()));
            }
            entries.put(name.text(), written);
        }
        return entries;
    }
}
