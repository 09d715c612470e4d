package org.cep.authority.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.CepRecord;
import org.cep.authority.registry.Proposal;
import org.cep.authority.rules.RulesReview;
import org.cep.authority.store.Database;
import org.cep.authority.store.RulesVersions;
import org.cep.core.control.RulesReport;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;
import org.cep.host.cli.Subcommand;
import org.cep.host.cli.Table;
import org.cep.host.config.CentralRules;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for a bus's central rules. */
@Command(
        name = "rules",
        description = "Hold bypass rules and algorithm choices for a bus, groups and single CEPs.",
        subcommands = {
            RulesCommand.Apply.class,
            RulesCommand.Export.class,
            RulesCommand.Show.class,
            RulesCommand.Revert.class
        })
final class RulesCommand extends Subcommand {
    @Override
    public Integer call() {
        throw misuse("say what to do: apply, export, list or revert");
    }

    @Command(name = "apply", description = "Replace a bus's central rules with a YAML file's.")
    static final class Apply extends StateCommand {
        @Parameters(
                paramLabel = "FILE",
                description =
                        "'bypass' and 'protection' as in a CEP's file, and more of them under 'groups' and 'ceps'.")
        private Path file = Path.of("");

        @Mixin
        private BusOption bus = new BusOption();

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            RulesText text = CentralRules.load(file);
            try (Database database = home().open()) {
                CentralRules.parse(text, file.toString()).check(names(database)::contains);
                return change(this, consent, database, bus.directory(this, database), text);
            }
        }

        /** Of every bus, so that one file serves both LANs of PRP; and the revoked, whose names come back. */
        private static Set<String> names(Database database) {
            Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            database.unusedInvitations().forEach(invitation -> names.add(invitation.name()));
            for (Directory directory : database.directories()) {
                directory.bindings().forEach(cep -> names.add(cep.name()));
                directory.revocations().forEach(cep -> names.add(cep.name()));
            }
            return names;
        }
    }

    @Command(name = "export", description = "Print a bus's central rules, as they were written.")
    static final class Export extends StateCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "VERSION",
                description = "One that rules list shows (default: the present one).")
        private @Nullable String version;

        @Mixin
        private BusOption bus = new BusOption();

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                Directory directory = bus.directory(this, database);
                out().print((version == null ? directory.rules() : find(database, directory, version)).text());
            }
            if (out().checkError()) {
                throw new Problem("the rules could not be written out in full");
            }
            return 0;
        }
    }

    @Command(name = "list", description = "Show the versions of a bus's central rules, and which each CEP follows.")
    static final class Show extends StateCommand {
        private static final int JSON_VERSION = 1;

        @Mixin
        private BusOption bus = new BusOption();

        @Option(names = "--json", description = "Print JSON.")
        private boolean json;

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                Directory directory = bus.directory(this, database);
                List<RulesVersions.Version> versions = database.rulesVersions().of(directory.bus());
                Map<String, RulesReport> reports = reports(database, directory);
                out().print(json ? json(directory, versions, reports) : text(directory, versions, reports));
            }
            return 0;
        }

        private static String text(
                Directory directory, List<RulesVersions.Version> versions, Map<String, RulesReport> reports) {
            Table history = new Table("VERSION", "APPLIED", "DIRECTORY");
            versions.forEach(version -> history.row(version.rules().version(), version.time(), version.serial()));
            Table ceps = new Table("CEP", "LAST REPORTED", "CENTRAL BYPASS", "ITS FILE SETS");
            for (Binding cep : directory.bindings()) {
                RulesReport report = reports.get(cep.name());
                if (report == null) {
                    ceps.row(cep.name(), "-", "-", "-");
                } else {
                    ceps.row(
                            cep.name(),
                            report.version()
                                    + (report.version().equals(directory.rules().version())
                                            ? ""
                                            : report.refusing() ? " (refuses the present one)" : " (behind)"),
                            report.takesBypass() ? "taken" : "refused",
                            report.fileKeys().isEmpty() ? "-" : String.join(", ", report.fileKeys()));
                }
            }
            return "Bus " + directory.bus()
                    + (directory.rules().isEmpty()
                            ? " has no central rules"
                            : " has central rules " + directory.rules().version())
                    + ".\n" + (history.isEmpty() ? "" : "\n" + history) + (ceps.isEmpty() ? "" : "\n" + ceps);
        }

        private static String json(
                Directory directory, List<RulesVersions.Version> versions, Map<String, RulesReport> reports) {
            return Json.write(Json.object(
                            "version", JSON_VERSION,
                            "bus", directory.bus(),
                            "rules", directory.rules().version(),
                            "history",
                                    versions.stream()
                                            .map(version -> Json.object(
                                                    "rules",
                                                    version.rules().version(),
                                                    "applied",
                                                    version.time(),
                                                    "directory",
                                                    version.serial()))
                                            .toList(),
                            "ceps",
                                    directory.bindings().stream()
                                            .map(cep -> Optional.ofNullable(reports.get(cep.name()))
                                                    .map(report -> Json.object(
                                                            "name",
                                                            cep.name(),
                                                            "rules",
                                                            report.version(),
                                                            "centralBypass",
                                                            report.takesBypass(),
                                                            "fileSets",
                                                            report.fileKeys()))
                                                    .orElseGet(() -> Json.object("name", cep.name(), "rules", null)))
                                            .toList()))
                    + "\n";
        }
    }

    @Command(name = "revert", description = "Put back the central rules that a bus had before.")
    static final class Revert extends StateCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "VERSION",
                description = "One that rules list shows, or 'none' (default: the one before the present).")
        private @Nullable String version;

        @Mixin
        private BusOption bus = new BusOption();

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                Directory directory = bus.directory(this, database);
                return change(
                        this,
                        consent,
                        database,
                        directory,
                        version == null ? previous(database, directory) : find(database, directory, version));
            }
        }

        private static RulesText previous(Database database, Directory directory) {
            List<RulesVersions.Version> versions = database.rulesVersions().of(directory.bus());
            if (versions.isEmpty()) {
                throw new Problem("bus " + directory.bus() + " has never had central rules");
            }
            return versions.size() == 1 ? RulesText.NONE : versions.get(1).rules();
        }
    }

    private static int change(
            Subcommand command, ChangeConfirmation consent, Database database, Directory directory, RulesText text) {
        Proposal proposal = new Proposal(directory, directory.with(text));
        boolean loses = ChangeConfirmation.show(
                command,
                directory.bus(),
                RulesReview.of(proposal, reports(database, directory), earlier(database, directory)));
        return consent.store(command, database, List.of(proposal), loses);
    }

    private static Map<String, RulesReport> reports(Database database, Directory directory) {
        return database.history().ceps().stream()
                .filter(cep -> cep.bus().equals(directory.bus()))
                .collect(Collectors.toMap(CepRecord::cep, CepRecord::rules));
    }

    private static List<RulesText> earlier(Database database, Directory directory) {
        return database.rulesVersions().of(directory.bus()).stream()
                .map(RulesVersions.Version::rules)
                .toList();
    }

    private static RulesText find(Database database, Directory directory, String version) {
        return Stream.concat(Stream.of(RulesText.NONE), earlier(database, directory).stream())
                .filter(rules -> rules.version().equalsIgnoreCase(version))
                .findFirst()
                .orElseThrow(() -> new Problem("bus " + directory.bus() + " has had no central rules "
                        + Text.quote(version) + "; cep-authority rules list shows the versions"));
    }
}
