package org.cep.appliance.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Catalogue;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Text;
import org.cep.host.cli.Durations;
import org.cep.host.yaml.Locations;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Spelling;

/** Reads {@code protection}. */
final class ProtectionSection {
    private static final int MAX_NAMES = 64;
    private static final long FEWEST_FRAMES = 1000;
    private static final long DEFAULT_FRAMES = 1L << 30;
    private static final long MOST_FRAMES = 1L << 48;

    private ProtectionSection() {}

    static Protection read(Node node, HostCiphers host, Path file) {
        Algorithms table = host.table();
        Mapping settings = node.mapping(
                "algorithm", "kem", "identity", "accept", "rekey-after", "rekey-after-frames", "max-delay", "psk-file");
        Node accepted = settings.section("accept");
        requireSafeOn(host, settings.section("algorithm"));
        requireSafeOn(host, accepted.peek("algorithm").orElse(accepted));
        return new Protection(
                chosen(
                        settings,
                        "algorithm",
                        table.frames(),
                        table.frame("HMAC-SHA256").stream().toList()),
                chosen(
                        settings,
                        "kem",
                        table.kems(),
                        table.kem("ML-KEM-768").stream().toList()),
                chosen(
                        settings,
                        "identity",
                        table.signatures(),
                        table.signature("ML-DSA-65").stream().toList()),
                accept(settings, table),
                settings.get("rekey-after").map(ProtectionSection::lifetime).orElse(Duration.ofHours(1)),
                settings.get("rekey-after-frames")
                        .map(frames -> frames.integer(FEWEST_FRAMES, MOST_FRAMES))
                        .orElse(DEFAULT_FRAMES),
                settings.get("max-delay").map(ProtectionSection::maxDelay).orElse(Protection.DEFAULT_MAX_DELAY),
                settings.get("psk-file").map(path -> siteKey(path, file)));
    }

    private static void requireSafeOn(HostCiphers host, Node names) {
        for (Node name : names.isMapping() ? List.<Node>of() : names.items()) {
            for (FrameAlgorithm row : Algorithms.standard().frames()) {
                Optional<String> why = host.refusal(row);
                if (why.isPresent() && Spelling.same(row.name(), name.text())) {
                    throw name.problem(row.name() + " is refused on this processor: " + why.get() + "; choose "
                            + host.table().frameOrEquivalent(row.name()).orElseThrow());
                }
            }
        }
    }

    private static <A extends Algorithm> List<A> chosen(Mapping settings, String key, List<A> rows, List<A> otherwise) {
        return settings.get(key).map(names -> named(names, key, rows)).orElse(otherwise);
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

    private static Set<String> accept(Mapping protection, Algorithms table) {
        Node node = protection.section("accept");
        if (protection.get("accept").isPresent() && !node.isMapping()) {
            // In a plain list, a name that is both a frame and an identity algorithm is the first.
            List<Algorithm> rows = new ArrayList<>(table.frames());
            rows.addAll(table.kems());
            List<Algorithm> listed = named(node, "algorithm or kem", rows);
            return names(narrowed(table.frames(), listed), narrowed(table.kems(), listed), table.signatures());
        }
        Mapping kinds = node.mapping("algorithm", "kem", "identity");
        return names(
                chosen(kinds, "algorithm", table.frames(), table.frames()),
                chosen(kinds, "kem", table.kems(), table.kems()),
                chosen(kinds, "identity", table.signatures(), table.signatures()));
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

    private static Psk siteKey(Node node, Path configFile) {
        if (node.text().matches("(0x)?\\p{XDigit}{32,}")) {
            throw node.problem("'psk-file' takes the path of a file, not the key itself");
        }
        Path file = Locations.read(node, configFile, "/etc/cep/site.key");
        return node.as(_ -> PskFile.read(file));
    }

    private static Duration maxDelay(Node node) {
        return node.as(text -> Durations.parse("'max-delay'", text, "10ms", "1m"));
    }

    private static Duration lifetime(Node node) {
        return node.as(text -> Durations.parse("'rekey-after'", text, "365d"));
    }
}
