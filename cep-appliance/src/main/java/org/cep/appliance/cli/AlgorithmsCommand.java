package org.cep.appliance.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Catalogue;
import org.cep.core.crypto.Profile;
import org.cep.host.cli.Json;
import org.cep.host.cli.Subcommand;
import org.cep.host.cli.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "algorithms", description = "List every algorithm, with its level, sizes and standing.")
final class AlgorithmsCommand extends Subcommand {
    private static final int VERSION = 1;
    private static final String OFFERED = "offered";

    /**
     * The algorithms for one purpose.
     *
     * @param output what {@link Profile#outputLength} measures
     */
    private record Kind(String key, String title, String output, List<Entry> entries) {}

    private record Entry(Algorithm algorithm, String standing, String remark) {}

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() {
        List<Kind> kinds = kinds(Algorithms.standard());
        if (json) {
            List<?> rows = kinds.stream()
                    .flatMap(kind -> kind.entries.stream().map(entry -> json(kind, entry)))
                    .toList();
            out().println(Json.write(Json.object("version", VERSION, "algorithms", rows)));
        } else {
            kinds.forEach(kind -> out().println(kind.title + "\n" + table(kind)));
            out().println(
                            "Level is NIST's security category, from 1 (as AES-128) to 5 (as AES-256). Sizes are in bytes.");
        }
        return 0;
    }

    private static List<Kind> kinds(Algorithms table) {
        List<Entry> kems = Stream.of(
                        entries(table.kems(), OFFERED),
                        entries(Catalogue.benchmarkKems(), "benchmarks-only"),
                        entries(Catalogue.brokenKems(), "broken"))
                .flatMap(List::stream)
                .toList();
        List<Entry> signatures = Stream.concat(
                        entries(table.signatures(), OFFERED).stream(),
                        entries(table.authorityOnly(), "authority-only").stream())
                .toList();
        return List.of(
                new Kind(
                        "frame",
                        "Frames (protection.algorithm)",
                        "Tag or signature",
                        table.frames().stream()
                                .map(AlgorithmsCommand::frameEntry)
                                .toList()),
                new Kind("kem", "Key exchange (protection.kem)", "Ciphertext", kems),
                new Kind(
                        "identity",
                        "Identity keys (protection.identity, and the authority's)",
                        "Signature",
                        signatures),
                new Kind(
                        "identification",
                        "Roll call (follows the identity key)",
                        "Exchanged",
                        entries(table.identifications(), OFFERED)));
    }

    private static List<Entry> entries(List<? extends Algorithm> rows, String standing) {
        return rows.stream().map(row -> new Entry(row, standing, row.remark())).toList();
    }

    private static Entry frameEntry(Algorithm row) {
        return HostCiphers.HOST
                .refusal(row)
                .map(why -> new Entry(row, "refused-here", why))
                .orElseGet(() -> new Entry(row, OFFERED, row.remark()));
    }

    private static Table table(Kind kind) {
        Table table = new Table("Name", "Level", "Public key", kind.output, "Standing", "Remark");
        for (Entry entry : kind.entries) {
            Profile profile = entry.algorithm.profile();
            table.row(
                    entry.algorithm.name(),
                    Objects.toString(known(profile.level()), "-"),
                    Objects.toString(known(profile.publicKeyLength()), "-"),
                    Objects.toString(known(profile.outputLength()), "-"),
                    entry.standing,
                    entry.remark);
        }
        return table;
    }

    private static ObjectNode json(Kind kind, Entry entry) {
        Profile profile = entry.algorithm.profile();
        return Json.object(
                "kind", kind.key,
                "name", entry.algorithm.name(),
                "level", known(profile.level()),
                "publicKeyBytes", known(profile.publicKeyLength()),
                "outputBytes", known(profile.outputLength()),
                "standing", entry.standing,
                "remark", entry.remark);
    }

    private static @Nullable Integer known(int figure) {
        return figure == 0 ? null : figure;
    }
}
