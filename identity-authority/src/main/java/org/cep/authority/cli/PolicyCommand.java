package org.cep.authority.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.cep.authority.policy.BusLoad;
import org.cep.authority.policy.PolicyFile;
import org.cep.authority.policy.Review;
import org.cep.authority.registry.Proposal;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read and write the stream policy itself. */
@Command(
        name = "policy",
        description = "Export, apply or adjust the stream policy.",
        subcommands = {PolicyCommand.Export.class, PolicyCommand.Apply.class, PolicyCommand.Adjust.class})
final class PolicyCommand extends Subcommand {
    @Override
    public Integer call() {
        throw misuse("say what to do: export, apply or set");
    }

    @Command(name = "export", description = "Print a bus's policy as YAML.")
    static final class Export extends StateCommand {
        @Mixin
        private BusOption bus = new BusOption();

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                out().print(PolicyFile.write(bus.directory(this, database).streams()));
            }
            if (out().checkError()) {
                throw new Problem("the policy could not be written out in full");
            }
            return 0;
        }
    }

    @Command(name = "apply", description = "Replace a bus's policy with a YAML file's.")
    static final class Apply extends StateCommand {
        @Parameters(paramLabel = "FILE", description = "A file in the form that export prints.")
        private Path file = Path.of("");

        @Mixin
        private BusOption bus = new BusOption();

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            List<StreamPolicy> streams = PolicyFile.read(file);
            try (Database database = home().open()) {
                List<Proposal> proposal =
                        List.of(Proposal.of(bus.directory(this, database)).withStreams(streams));
                boolean loses = consent.show(this, database, proposal, Review.iedsOf(streams));
                loses |= ChangeConfirmation.showTraffic(this, proposal);
                BusLoad.of(proposal.getFirst().after(), List.of()).lines().forEach(out()::println);
                return consent.store(this, database, proposal, loses);
            }
        }
    }

    @Command(name = "set", description = "Change how some streams are sealed.")
    static final class Adjust extends StateCommand {
        @Parameters(
                arity = "1..*",
                paramLabel = "STREAM",
                description = "A stream's name, such as IED/LD/controlBlock.")
        private List<String> streams = new ArrayList<>();

        @Option(
                names = "--pairwise",
                negatable = true,
                description = "Give each subscriber a tag of its own even where there are more than 32, up to 128.")
        private @Nullable Boolean pairwise;

        @Option(
                names = "--algorithm",
                paramLabel = "NAME",
                description = "A frame algorithm, or 'default' for the publisher's own.")
        private @Nullable String algorithm;

        @Option(names = "--bus", paramLabel = "NAME", description = "Only on this bus (default: on every bus).")
        private @Nullable String bus;

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            if (pairwise == null && algorithm == null) {
                throw misuse("give --pairwise, --no-pairwise or --algorithm");
            }
            try (Database database = home().open()) {
                List<Directory> buses = Selection.buses(database, bus);
                Set<String> names = Selection.streams(buses, streams);
                return consent.apply(
                        this,
                        database,
                        buses.stream()
                                .map(directory -> Proposal.of(directory)
                                        .withEachStream(
                                                stream -> names.contains(stream.name()) ? adjust(stream) : stream))
                                .toList(),
                        Set.of());
            }
        }

        private StreamPolicy adjust(StreamPolicy stream) {
            return new StreamPolicy(
                    stream.name(),
                    stream.address(),
                    stream.reference(),
                    stream.publisher(),
                    stream.subscribers(),
                    stream.stage(),
                    pairwise == null ? stream.pairwise() : pairwise,
                    algorithm == null ? stream.algorithm() : PolicyFile.algorithm(algorithm));
        }
    }
}
