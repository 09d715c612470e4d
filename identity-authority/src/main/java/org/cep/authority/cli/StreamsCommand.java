package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Json;
import org.cep.host.cli.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands for streams that were learned from the CEPs' reports. */
@Command(
        name = "streams",
        description = "List the learned streams, or move or forget one.",
        subcommands = {StreamsCommand.Show.class, StreamsCommand.Move.class, StreamsCommand.Forget.class})
final class StreamsCommand extends Subcommand {
    @Override
    public Integer call() {
        throw misuse("say what to do: list, move or forget");
    }

    @Command(name = "list", description = "Show which CEP each learned stream belongs to.")
    static final class Show extends StateCommand {
        @Option(names = "--bus", paramLabel = "NAME", description = "Only this bus (default: every bus).")
        private @Nullable String bus;

        @Option(names = "--json", description = "Print JSON.")
        private boolean json;

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                List<LearnedRow> rows = Selection.buses(database, bus).stream()
                        .flatMap(directory -> LearnedRow.of(directory).stream())
                        .toList();
                out().print(
                                json
                                        ? Json.write(Json.object(
                                                        "version",
                                                        1,
                                                        "streams",
                                                        rows.stream()
                                                                .map(LearnedRow::json)
                                                                .toList()))
                                                + "\n"
                                        : LearnedRow.table(rows));
                out().flush();
            }
            return 0;
        }
    }

    @Command(name = "move", description = "Give a learned stream to another CEP.")
    static final class Move extends StateCommand {
        @Parameters(paramLabel = "STREAM", description = "As streams list or the alarm names it.")
        private String stream = "";

        @Option(
                names = "--to",
                required = true,
                paramLabel = "CEP",
                description = "The only CEP that may send it from now on.")
        private String cep = "";

        @Option(names = "--new", description = "The stream has not been learned, as when two CEPs claim it.")
        private boolean unlearned;

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            try (Database database = home().open()) {
                Registrar.Enrolled to = new Registrar(database, new SecureRandom()).amended(cep, role -> role);
                Directory directory = database.directory(to.bus());
                Publication named = Publication.parse(stream);
                StreamPublishers.Entry entry = StreamPublishers.of(directory).get(named.name());
                if (entry != null && !entry.policy().isEmpty()) {
                    throw new Problem("the policy decides who publishes " + named.name() + "; change the publisher of "
                            + entry.policy().getFirst().name() + " there");
                }
                Optional<LearnedStream> old = find(directory, named);
                if (old.isEmpty() && !unlearned) {
                    throw unknown(named, " on bus " + to.bus() + "; if it is spelled as in an alarm, add --new");
                }
                Publication seen = old.map(LearnedStream::seen).orElse(named);
                MacAddress device =
                        to.binding().devices().contains(seen.device()) ? seen.device() : LearnedStream.NO_DEVICE;
                List<LearnedStream> all = new ArrayList<>(directory.learned());
                all.add(new LearnedStream(
                        new Publication(seen.address(), seen.text(), device),
                        to.binding().name()));
                return consent.apply(
                        this, database, List.of(new Proposal(directory, directory.withLearned(all))), Set.of());
            }
        }
    }

    @Command(name = "forget", description = "Forget a learned stream. The next CEP to send it alone gets it.")
    static final class Forget extends StateCommand {
        @Parameters(paramLabel = "STREAM", description = "As streams list names it.")
        private String stream = "";

        @Option(names = "--bus", paramLabel = "NAME", description = "Only on this bus (default: on every bus).")
        private @Nullable String bus;

        @Mixin
        private ChangeConfirmation consent = new ChangeConfirmation();

        @Override
        public Integer call() {
            Publication named = Publication.parse(stream);
            try (Database database = home().open()) {
                List<Proposal> proposals = Selection.buses(database, bus).stream()
                        .filter(directory -> find(directory, named).isPresent())
                        .map(directory -> new Proposal(
                                directory,
                                directory.withLearned(directory.learned().stream()
                                        .filter(kept -> !kept.name().equals(named.name()))
                                        .toList())))
                        .toList();
                if (proposals.isEmpty()) {
                    throw unknown(named, "; cep-authority streams list shows them");
                }
                return consent.apply(this, database, proposals, Set.of());
            }
        }
    }

    private static Optional<LearnedStream> find(Directory directory, Publication named) {
        return directory.learned().stream()
                .filter(stream -> stream.name().equals(named.name()))
                .findFirst();
    }

    private static Problem unknown(Publication named, String rest) {
        return new Problem("no learned stream is named " + named.name() + rest);
    }
}
