package org.cep.authority.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "Show the enrolled, invited and revoked CEPs, or resolve one name or device address.")
final class ListCommand extends StateCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME|MAC",
            description = "Show only the CEP with this name or this device.")
    private @Nullable String query;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    private record Row(
            String name, String bus, String state, Role role, Optional<Binding> binding, Optional<Instant> expires) {
        ObjectNode json() {
            return Json.object(
                    "name",
                    name,
                    "bus",
                    bus,
                    "lan",
                    role.lan(),
                    "state",
                    state,
                    "devices",
                    role.devices(),
                    "ieds",
                    role.ieds(),
                    "stage",
                    role.stage(),
                    "control",
                    binding.map(Binding::control).orElse(null),
                    "identity",
                    binding.map(bound -> bound.identity().algorithm()).orElse(null),
                    "fingerprint",
                    binding.map(bound -> bound.identity().fingerprint()).orElse(null),
                    "expires",
                    expires.map(Instant::toString).orElse(null));
        }
    }

    @Override
    public Integer call() {
        try (Database database = home().open()) {
            List<Row> rows = rows(database).stream().filter(this::isAskedFor).toList();
            if (query != null && rows.isEmpty()) {
                throw new Problem("no CEP has the name or device address " + Text.quote(query));
            }
            out().print(
                            json
                                    ? Json.write(Json.object(
                                                    "version",
                                                    1,
                                                    "buses",
                                                    database.serials(),
                                                    "ceps",
                                                    rows.stream().map(Row::json).toList()))
                                            + "\n"
                                    : table(rows));
            out().flush();
        }
        return 0;
    }

    private static List<Row> rows(Database database) {
        List<Row> rows = new ArrayList<>();
        for (Directory directory : database.directories()) {
            directory
                    .bindings()
                    .forEach(bound -> rows.add(new Row(
                            bound.name(),
                            directory.bus(),
                            "enrolled",
                            bound.role(),
                            Optional.of(bound),
                            Optional.empty())));
            directory
                    .revocations()
                    .forEach(gone -> rows.add(new Row(
                            gone.name(), directory.bus(), "revoked", gone.role(), Optional.empty(), Optional.empty())));
        }
        database.unusedInvitations()
                .forEach(unused -> rows.add(new Row(
                        unused.name(),
                        unused.bus(),
                        unused.state() == Invitation.State.OPEN ? "invited" : "expired",
                        unused.role(),
                        Optional.empty(),
                        Optional.of(unused.expires()))));
        rows.sort(Comparator.comparing(Row::bus).thenComparing(Row::name).thenComparing(Row::state));
        return rows;
    }

    private boolean isAskedFor(Row row) {
        try {
            return query == null
                    || row.name.equalsIgnoreCase(query)
                    || row.role.devices().contains(MacAddress.parse(query));
        } catch (Problem notAnAddress) {
            return false;
        }
    }

    private static String table(List<Row> rows) {
        Table table = new Table("NAME", "BUS", "STATE", "STAGE", "IEDS", "CONTROL", "IDENTITY", "EXPIRES", "DEVICES");
        for (Row row : rows) {
            table.row(
                    row.name,
                    row.bus + (row.role.lan() == Lan.BOTH ? "" : "/" + row.role.lan()),
                    row.state,
                    row.role.stage(),
                    String.join(" ", row.role.ieds()),
                    row.binding.map(bound -> bound.control().toString()).orElse("-"),
                    row.binding.map(bound -> bound.identity().algorithm()).orElse("-"),
                    row.expires.map(Instant::toString).orElse("-"),
                    row.role.devices().stream().map(MacAddress::toString).collect(Collectors.joining(" ")));
        }
        return table.isEmpty() ? "No CEP has been invited yet.\n" : table.toString();
    }
}
