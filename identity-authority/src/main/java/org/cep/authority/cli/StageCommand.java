package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "stage",
        description =
                "Move CEPs or streams to another stage. A frame's stage is the earlier of its CEP's and its stream's.")
final class StageCommand extends StateCommand {
    @Parameters(paramLabel = "STAGE", description = "monitor, permissive or enforce.")
    private Stage stage = Stage.ENFORCE;

    @Option(names = "--cep", paramLabel = "NAME", split = ",", description = "An enrolled CEP. Repeat for each.")
    private List<String> ceps = new ArrayList<>();

    @Option(names = "--stream", paramLabel = "NAME", description = "A stream of the policy. Repeat for each.")
    private List<String> streams = new ArrayList<>();

    @Option(names = "--all", description = "Every enrolled CEP, and any stream that is held at an earlier stage.")
    private boolean all;

    @Option(names = "--bus", paramLabel = "NAME", description = "Only on this bus (default: on every bus).")
    private @Nullable String bus;

    @Mixin
    private ChangeConfirmation consent = new ChangeConfirmation();

    @Override
    public Integer call() {
        if (all == !(ceps.isEmpty() && streams.isEmpty())) {
            throw misuse("give either --all, or the CEPs and streams with --cep and --stream");
        }
        try (Database database = home().open()) {
            Registrar registrar = new Registrar(database, new SecureRandom());
            Set<String> chosenCeps =
                    ceps.stream().map(name -> enrolled(registrar, name)).collect(Collectors.toSet());
            List<Directory> buses = Selection.buses(database, bus);
            Set<String> chosenStreams = Selection.streams(buses, streams);
            List<Proposal> proposals = buses.stream()
                    .map(directory -> propose(directory, chosenCeps, chosenStreams))
                    .toList();
            if (all) {
                database.openInvitations().stream()
                        .filter(open -> open.role().stage() != stage
                                && !open.replaces()
                                && (bus == null || bus.equalsIgnoreCase(open.bus())))
                        .forEach(open -> warn(open.name() + " has not enrolled yet, and will start in "
                                + open.role().stage()));
            }
            return consent.apply(this, database, proposals, Set.of());
        }
    }

    private String enrolled(Registrar registrar, String name) {
        Registrar.Enrolled enrolled = registrar.amended(name, role -> role);
        if (bus != null && !bus.equalsIgnoreCase(enrolled.bus())) {
            throw new Problem(enrolled.binding().name() + " is on bus " + enrolled.bus());
        }
        return enrolled.binding().name();
    }

    private Proposal propose(Directory directory, Set<String> chosenCeps, Set<String> chosenStreams) {
        return Proposal.of(directory)
                .withBindings(directory.bindings().stream()
                        .filter(binding -> all || chosenCeps.contains(binding.name()))
                        .map(binding -> binding.withRole(binding.role().withStage(stage)))
                        .toList())
                .withEachStream(stream -> chosenStreams.contains(stream.name())
                                || (all && stream.stage().compareTo(stage) < 0)
                        ? stream.withStage(stage)
                        : stream);
    }
}
