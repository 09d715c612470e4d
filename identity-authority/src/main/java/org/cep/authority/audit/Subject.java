package org.cep.authority.audit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.cep.core.crypto.Hashes;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Lan;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.directory.RulesText;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.Succession;
import org.cep.core.directory.Suite;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.config.CentralRules;

/** A thing that can change, as a title and named facts, so that any two states of it can be compared in words. */
public final class Subject {
    private static final int SHORT_HASH_DIGITS = 16;

    private final String title;
    private final SequencedMap<String, List<String>> facts = new LinkedHashMap<>();

    public Subject(String title) {
        this.title = title;
    }

    /** Words a directory entry. One of an unknown kind goes by its key and a hash of its value. */
    static Subject of(String key, Bytes value) {
        Supplier<Directory> alone = () -> new Directory("audit", 0, Map.of(key, value));
        return switch (key.split("/", 2)[0]) {
            case "cep" -> of(alone.get().bindings().iterator().next());
            case "revoked" -> of(alone.get().revocations().iterator().next());
            case "stream" -> of(alone.get().streams().getFirst());
            case "learned" -> of(alone.get().learned().getFirst());
            case "algorithms" ->
                new Subject("the list of algorithms")
                        .with("allowed", alone.get().allowed().orElse(Suite.EMPTY));
            case "rules" -> of(alone.get().rules());
            case "authority" -> of(alone.get().successions().getFirst());
            default -> new Subject("entry " + key).with("SHA-256", brief(Bytes.of(Hashes.sha256(value.array()))));
        };
    }

    private static Subject of(Binding binding) {
        return new Subject("CEP " + binding.name())
                .with("unit", HexFormat.of().toHexDigits(binding.cepId()))
                .with(binding.role())
                .with("control", binding.control())
                .with("key", brief(binding.identity()))
                .with("choices of", binding.abilities().choices())
                .with("accepted", binding.abilities().accepts());
    }

    private static Subject of(LearnedStream stream) {
        MacAddress device = stream.seen().device();
        return new Subject("learned stream " + stream.name())
                .with("CEP", stream.cep())
                .with("device", device.equals(LearnedStream.NO_DEVICE) ? List.of() : device);
    }

    private static Subject of(RulesText rules) {
        Subject subject = new Subject("the central rules").with("version", rules.version());
        try {
            return subject.with("entries", CentralRules.parse(rules).entries());
        } catch (Problem ofLaterRelease) {
            return subject;
        }
    }

    private static Subject of(Succession succession) {
        return new Subject("the authority's key " + succession.generation())
                .with("key", brief(succession.successor()))
                .with("replaces", brief(succession.retired()));
    }

    private static Subject of(Revocation revocation) {
        return new Subject("the revocation of " + revocation.name())
                .with("unit", HexFormat.of().toHexDigits(revocation.cepId()));
    }

    private static Subject of(StreamPolicy stream) {
        StreamAddress address = stream.address();
        return new Subject("stream " + stream.name())
                .with("type", address.etherType() == EtherType.GOOSE ? "GOOSE" : "SV")
                .with("to", address.destination())
                .with("APPID", address.appId() == StreamAddress.ANY_APPID ? "any" : "0x%04x".formatted(address.appId()))
                .with("reference", "'" + stream.reference() + "'")
                .with("publisher", stream.publisher())
                .with("subscribers", stream.subscribers())
                .with("stage", stream.stage())
                .with("pairwise", stream.pairwise())
                .with("algorithm", stream.algorithm().isEmpty() ? "default" : stream.algorithm());
    }

    /** Adds a fact, which may be a collection. */
    public Subject with(String name, Object value) {
        Collection<?> items = value instanceof Collection<?> several ? several : List.of(value);
        facts.put(name, items.stream().map(Object::toString).toList());
        return this;
    }

    public Subject with(Role role) {
        with("devices", role.devices()).with("IEDs", role.ieds()).with("stage", role.stage());
        return role.lan() == Lan.BOTH ? this : with("LAN", role.lan());
    }

    private Subject with(String name, Suite suite) {
        for (Suite.Kind kind : Suite.Kind.values()) {
            if (!suite.get(kind).isEmpty()) {
                with(name + " " + kind, suite.get(kind));
            }
        }
        return this;
    }

    String title() {
        return title;
    }

    /** The title, and the facts that are not as they were. */
    public String since(Subject old) {
        List<String> parts = new ArrayList<>();
        if (!title.equals(old.title)) {
            parts.add("was " + old.title);
        }
        Map<String, List<String>> all = new LinkedHashMap<>(facts);
        old.facts.keySet().forEach(name -> all.putIfAbsent(name, List.of()));
        all.forEach((name, now) -> {
            List<String> was = old.facts.getOrDefault(name, List.of());
            if (was.size() <= 1 && now.size() <= 1 && !was.equals(now)) {
                parts.add(name + " " + listed(was) + " -> " + listed(now));
            } else {
                surplus(now, was).ifPresent(items -> parts.add(name + " gain " + items));
                surplus(was, now).ifPresent(items -> parts.add(name + " lose " + items));
            }
        });
        return title + ": " + (parts.isEmpty() ? "changed in another way" : String.join("; ", parts));
    }

    @Override
    public String toString() {
        return facts.entrySet().stream()
                .map(fact -> fact.getKey() + " " + listed(fact.getValue()))
                .collect(Collectors.joining("; ", title + ": ", ""));
    }

    private static Optional<String> surplus(List<String> items, List<String> others) {
        Set<String> known = Set.copyOf(others);
        List<String> more = items.stream().filter(item -> !known.contains(item)).toList();
        return more.isEmpty() ? Optional.empty() : Optional.of(listed(more));
    }

    private static String listed(List<String> items) {
        return items.isEmpty() ? "none" : String.join(", ", items);
    }

    private static String brief(Identity key) {
        return key.algorithm() + " " + brief(key.fingerprint());
    }

    private static String brief(Bytes hash) {
        return hash.toString().substring(0, SHORT_HASH_DIGITS);
    }
}
