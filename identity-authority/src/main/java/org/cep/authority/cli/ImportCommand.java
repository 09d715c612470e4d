package org.cep.authority.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.cep.authority.audit.Change;
import org.cep.authority.policy.BusLoad;
import org.cep.authority.policy.PolicyText;
import org.cep.authority.policy.SclPolicy;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.scl.Declarations;
import org.cep.authority.scl.SclStream;
import org.cep.authority.scl.Station;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.DeclarationsTable;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Names;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Json;
import org.cep.host.cli.Subcommand;
import org.cep.host.cli.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import-scl",
        description = "Make the stream policy from an SCD file, or add to it from a CID, ICD, IID or SED file.")
final class ImportCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The SCL file. Only one named *.scd removes subscribers.")
    private Path file = Path.of("");

    @Option(
            names = "--state",
            paramLabel = "DIR",
            description = "The authority's state directory. A dry run needs none.")
    private @Nullable Path state;

    @Option(
            names = "--subnetwork",
            paramLabel = "NAME",
            description = "Take only the streams of this SubNetwork. Repeat for each (default: all).")
    private List<String> subnetworks = new ArrayList<>();

    @Option(names = "--merge", description = "Only add, even from an SCD file, as when it covers a part of the bus.")
    private boolean merge;

    @Option(
            names = "--template",
            paramLabel = "IED",
            description = "The real name of the IED that an ICD file calls TEMPLATE.")
    private String template = Station.TEMPLATE;

    @Option(names = "--json", description = "With --dry-run: print the file's streams as JSON.")
    private boolean json;

    @Mixin
    private BusOption bus = new BusOption();

    @Mixin
    private ChangeConfirmation consent = new ChangeConfirmation();

    @Override
    public Integer call() throws IOException {
        if (!consent.dryRun && (json || state == null)) {
            throw misuse(json ? "--json needs --dry-run" : "give --state DIR, or --dry-run to only read the file");
        }
        Names.checkIed(template);
        if (json || state == null) {
            Station station = Station.read(file, subnetworks, template);
            show(station, SclPolicy.of(station, List.of(), true));
            return 0;
        }
        try (Database database = AuthorityState.at(state).open()) {
            Directory directory = bus.directory(this, database);
            boolean whole = !merge && file.toString().toLowerCase(Locale.ROOT).endsWith(".scd");
            String earlier = new DeclarationsTable(database).json(directory.bus());
            Station station = whole
                    ? Station.read(file, subnetworks, template)
                    : Station.read(file, subnetworks, template, Declarations.parse(earlier), directory.streams());
            SclPolicy policy = SclPolicy.of(station, directory.streams(), whole);
            policy.warnings().forEach(this::warn);
            if (!whole) {
                out().println(
                                "Reading this as a part of the bus: it removes no subscriber, and an input that matches no stream yet waits for its publisher's file.");
            }
            List<Proposal> proposal = List.of(Proposal.of(directory).withStreams(policy.streams()));
            boolean loses = consent.show(this, database, proposal, policy.described());
            BusLoad.of(proposal.getFirst().after(), station.streams()).lines().forEach(out()::println);
            String declared = station.declarations().toJson();
            return consent.store(
                    this, database, proposal, loses, () -> remember(database, proposal.getFirst(), earlier, declared));
        }
    }

    private void remember(Database database, Proposal proposal, String earlier, String declared) {
        String name = proposal.before().bus();
        DeclarationsTable table = new DeclarationsTable(database);
        if (!table.json(name).equals(earlier)) {
            throw new Problem("another file was imported meanwhile, so nothing was applied; run the command again");
        }
        if (!declared.equals(earlier)) {
            table.put(name, declared);
            if (!proposal.changesAnything()) {
                database.audit()
                        .append(Change.of(
                                "import",
                                "bus " + name + ": noted the inputs and control blocks of " + file.getFileName()));
            }
        }
    }

    private void show(Station station, SclPolicy policy) {
        Directory empty = Directory.empty(Registrar.DEFAULT_BUS);
        Directory alone = empty.withStreams(policy.streams());
        List<String> warnings = Stream.concat(policy.warnings().stream(), BusLoad.warnings(empty, alone).stream())
                .toList();
        if (json) {
            out().println(Json.write(Json.object(
                    "streams",
                    station.streams().stream().map(ImportCommand::json).toList(),
                    "warnings",
                    warnings)));
            return;
        }
        Table table = new Table("STREAM", "TYPE", "MAC", "APPID", "VLAN", "SUBSCRIBERS");
        for (SclStream stream : station.streams()) {
            table.row(
                    stream.name(),
                    stream.type(),
                    stream.mac(),
                    PolicyText.appId(stream.address()),
                    Objects.toString(stream.vlan(), "-"),
                    stream.subscribers().isEmpty() ? "-" : String.join(" ", stream.subscribers()));
        }
        out().print(table.isEmpty() ? "The file gives no stream a MAC address.\n" : table);
        out().print(BusLoad.of(alone, station.streams()));
        out().flush();
        warnings.forEach(this::warn);
    }

    private static ObjectNode json(SclStream stream) {
        return Json.object(
                "ied",
                stream.ied(),
                "ld",
                stream.ld(),
                "controlBlock",
                stream.controlBlock(),
                "type",
                stream.type(),
                "mac",
                stream.mac(),
                "appid",
                stream.appId(),
                "vlan",
                stream.vlan(),
                "subscribers",
                stream.subscribers());
    }
}
