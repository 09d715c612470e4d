package org.cep.host.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Catalogue;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Suite;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Durations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;

/** What is written under {@code protection}, apart from the site key. A key that is left out is empty here. */
public record ProtectionChoices(
        Optional<List<FrameAlgorithm>> algorithms,
        Optional<List<Kem>> kems,
        Optional<List<SignatureScheme>> identities,
        Optional<Set<String>> accept,
        Optional<Duration> rekeyAfter,
        Optional<Long> rekeyAfterFrames,
        Optional<Duration> maxDelay) {
    private static final int MAX_NAMES = 64;
    private static final long FEWEST_FRAMES = 1000;
    private static final long DEFAULT_FRAMES = 1L << 30;
    private static final long MOST_FRAMES = 1L << 48;

    /** The keys of the section. */
    public static Mapping settings(Node protection) {
        return protection.mapping(
                "algorithm", "kem", "identity", "accept", "rekey-after", "rekey-after-frames", "max-delay", "psk-file");
    }

    public static ProtectionChoices read(Mapping settings, Algorithms table) {
        return new ProtectionChoices(
                chosen(settings, "algorithm", table.frames()),
                chosen(settings, "kem", table.kems()),
                chosen(settings, "identity", table.signatures()),
                settings.get("accept").map(node -> accept(node, table)),
                settings.get("rekey-after")
                        .map(node -> node.as(text -> Durations.parse("'rekey-after'", text, "365d"))),
                settings.get("rekey-after-frames").map(frames -> frames.integer(FEWEST_FRAMES, MOST_FRAMES)),
                settings.get("max-delay")
                        .map(node -> node.as(text -> Durations.parse("'max-delay'", text, "10ms", "1m"))));
    }

    /** These choices, and the other's for the keys that are left out here. */
    public ProtectionChoices before(ProtectionChoices other) {
        return new ProtectionChoices(
                algorithms.or(other::algorithms),
                kems.or(other::kems),
                identities.or(other::identities),
                accept.or(other::accept),
                rekeyAfter.or(other::rekeyAfter),
                rekeyAfterFrames.or(other::rekeyAfterFrames),
                maxDelay.or(other::maxDelay));
    }

    public ProtectionChoices without(Collection<String> keys) {
        return new ProtectionChoices(
                algorithms.filter(_ -> !keys.contains("algorithm")),
                kems.filter(_ -> !keys.contains("kem")),
                identities.filter(_ -> !keys.contains("identity")),
                accept.filter(_ -> !keys.contains("accept")),
                rekeyAfter.filter(_ -> !keys.contains("rekey-after")),
                rekeyAfterFrames.filter(_ -> !keys.contains("rekey-after-frames")),
                maxDelay.filter(_ -> !keys.contains("max-delay")));
    }

    /** With only the frame algorithms that a processor's table has, so that one list serves unlike hardware. */
    public ProtectionChoices runBy(Algorithms table) {
        Optional<List<FrameAlgorithm>> usable = algorithms.map(rows ->
                rows.stream().flatMap(row -> table.frame(row.name()).stream()).toList());
        if (usable.filter(List::isEmpty).isPresent()) {
            throw unfit("algorithm");
        }
        if (accept.filter(names -> Collections.disjoint(names, Suite.names(table.frames())))
                .isPresent()) {
            throw unfit("accept");
        }
        return new ProtectionChoices(usable, kems, identities, accept, rekeyAfter, rekeyAfterFrames, maxDelay);
    }

    /** Each key that is set, with its value in words. */
    public Map<String, String> words() {
        Map<String, String> words = new LinkedHashMap<>();
        algorithms.ifPresent(rows -> words.put("algorithm", String.join(", ", Suite.names(rows))));
        kems.ifPresent(rows -> words.put("kem", String.join(", ", Suite.names(rows))));
        identities.ifPresent(rows -> words.put("identity", String.join(", ", Suite.names(rows))));
        accept.ifPresent(names -> words.put("accept", acceptedKinds(names)));
        rekeyAfter.ifPresent(time -> words.put("rekey-after", Durations.format(time)));
        rekeyAfterFrames.ifPresent(frames -> words.put("rekey-after-frames", frames.toString()));
        maxDelay.ifPresent(time -> words.put("max-delay", time.toMillis() + "ms"));
        return words;
    }

    /** With every key set. */
    public static ProtectionChoices of(Protection all) {
        return new ProtectionChoices(
                Optional.of(all.algorithms()),
                Optional.of(all.kems()),
                Optional.of(all.identities()),
                Optional.of(all.accept()),
                Optional.of(all.rekeyAfter()),
                Optional.of(all.rekeyAfterFrames()),
                Optional.of(all.maxDelay()));
    }

    /** These choices, and the defaults for the rest. */
    public Protection withDefaults(Algorithms table, Optional<Psk> siteKey) {
        return new Protection(
                algorithms.orElseGet(() -> table.frame("HMAC-SHA256").stream().toList()),
                kems.orElseGet(() -> table.kem("ML-KEM-768").stream().toList()),
                identities.orElseGet(() -> table.signature("ML-DSA-65").stream().toList()),
                accept.orElseGet(() -> names(table.frames(), table.kems(), table.signatures())),
                rekeyAfter.orElse(Duration.ofHours(1)),
                rekeyAfterFrames.orElse(DEFAULT_FRAMES),
                maxDelay.orElse(Protection.DEFAULT_MAX_DELAY),
                siteKey);
    }

    private static Problem unfit(String key) {
        return new Problem(
                "protection." + key + " has no frame algorithm that is safe on this processor; add one without AES");
    }

    /** Mentions only the kinds that are narrowed. */
    private static String acceptedKinds(Set<String> accept) {
        Suite all = Suite.of(Algorithms.standard());
        Suite accepted = Protection.accepted(accept, all);
        String narrowed = Stream.of(Suite.Kind.values())
                .filter(kind -> !accepted.get(kind).equals(all.get(kind)))
                .map(kind -> kind + " " + String.join(", ", accepted.get(kind)))
                .collect(Collectors.joining("; "));
        return narrowed.isEmpty() ? "everything" : narrowed;
    }

    private static <A extends Algorithm> Optional<List<A>> chosen(Mapping settings, String key, List<A> rows) {
        return settings.get(key).map(names -> named(names, key, rows));
    }

    private static <A extends Algorithm> List<A> named(Node names, String what, List<A> rows) {
        List<A> found = new ArrayList<>();
        for (Node name : names.oneOrMore(MAX_NAMES)) {
            Catalogue.refusal(name.text()).ifPresent(why -> {
                throw name.problem(Text.quote(name.text()) + " is refused: " + why);
            });
            A row = name.oneOf(what, rows, Algorithm::name);
            if (found.contains(row)) {
                throw name.problem(row.name() + " is listed twice");
            }
            found.add(row);
        }
        return List.copyOf(found);
    }

    private static Set<String> accept(Node node, Algorithms table) {
        if (!node.isMapping()) {
            // In a plain list, a name that is both a frame and an identity algorithm is the first.
            List<Algorithm> rows = new ArrayList<>(table.frames());
            rows.addAll(table.kems());
            List<Algorithm> listed = named(node, "algorithm or kem", rows);
            return names(narrowed(table.frames(), listed), narrowed(table.kems(), listed), table.signatures());
        }
        Mapping kinds = node.mapping("algorithm", "kem", "identity");
        return names(
                chosen(kinds, "algorithm", table.frames()).orElse(table.frames()),
                chosen(kinds, "kem", table.kems()).orElse(table.kems()),
                chosen(kinds, "identity", table.signatures()).orElse(table.signatures()));
    }

    private static <A extends Algorithm> List<A> narrowed(List<A> kind, List<Algorithm> listed) {
        List<A> mentioned = kind.stream().filter(listed::contains).toList();
        return mentioned.isEmpty() ? kind : mentioned;
    }

    private static Set<String> names(List<FrameAlgorithm> frames, List<Kem> kems, List<SignatureScheme> identities) {
        Set<String> names = new LinkedHashSet<>();
        frames.forEach(row -> names.add(row.name()));
        kems.forEach(row -> names.add(row.name()));
        identities.forEach(row -> names.add(Protection.IDENTITY + row.name()));
        return Collections.unmodifiableSet(names);
    }
}
