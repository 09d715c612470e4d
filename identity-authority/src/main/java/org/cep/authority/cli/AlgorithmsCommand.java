package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.registry.WithdrawalImpact;
import org.cep.authority.store.Database;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Suite;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;
import org.cep.host.yaml.Spelling;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "algorithms",
        description =
                "Show which algorithms the CEPs may use and who chooses each, or withdraw or allow some on every bus.")
final class AlgorithmsCommand extends StateCommand {
    @Option(
            names = "--withdraw",
            paramLabel = "NAME",
            split = ",",
            description = "Have every CEP leave this one for its next choice. Repeat for each.")
    private List<String> withdrawn = new ArrayList<>();

    @Option(names = "--allow", paramLabel = "NAME", split = ",", description = "Allow this one again. Repeat for each.")
    private List<String> restored = new ArrayList<>();

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    @Mixin
    private ChangeConfirmation consent = new ChangeConfirmation();

    private final Algorithms table = Algorithms.standard();
    private final Suite known = Suite.of(table);

    private record Row(String name, Suite.Kind kind, boolean allowed, List<String> users) {}

    @Override
    public Integer call() {
        boolean changing = !withdrawn.isEmpty() || !restored.isEmpty();
        if (json && changing) {
            throw misuse("--json goes only with showing the list");
        }
        try (Database database = home().open()) {
            List<Directory> buses = new Registrar(database, new SecureRandom()).everyBus();
            return changing ? change(database, buses) : show(buses);
        }
    }

    private int change(Database database, List<Directory> buses) {
        Set<String> out = spelled(withdrawn);
        Set<String> in = spelled(restored);
        if (!Collections.disjoint(out, in)) {
            throw misuse("an algorithm cannot be both withdrawn and allowed");
        }
        Suite before = buses.getFirst().allowed(table);
        Suite after = Suite.of(kind -> Stream.concat(
                        before.get(kind).stream(), known.get(kind).stream().filter(in::contains))
                .filter(name -> !out.contains(name))
                .distinct()
                .toList());
        for (Suite.Kind kind : Suite.Kind.values()) {
            if (after.get(kind).isEmpty()) {
                throw new Problem("that would leave nothing for protection." + kind);
            }
        }
        if (buses.stream().allMatch(bus -> bus.allowed(table).equals(after))) {
            out().println("That is so already. Nothing was changed.");
            return 0;
        }
        List<String> stranded = buses.stream()
                .flatMap(bus -> WithdrawalImpact.by(bus, after, table).stream())
                .toList();
        out.forEach(name -> out().println("Withdraw " + name + "."));
        in.forEach(name -> out().println("Allow " + name + "."));
        stranded.forEach(line -> err().println("Stranded: " + Text.printable(line) + "."));
        if (stranded.isEmpty()) {
            out().println("No CEP is stranded.");
        }
        List<Proposal> proposals = buses.stream()
                .map(bus -> new Proposal(bus, bus.allowing(after)))
                .toList();
        return consent.store(this, database, proposals, !stranded.isEmpty());
    }

    private Set<String> spelled(List<String> typed) {
        Set<String> names = new LinkedHashSet<>();
        List<String> all = Arrays.stream(Suite.Kind.values())
                .flatMap(kind -> known.get(kind).stream())
                .distinct()
                .toList();
        for (String name : typed) {
            names.add(all.stream()
                    .filter(name.strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new Problem(
                            "CEPs use no algorithm " + Text.quote(name) + "; " + Spelling.suggest(name, all))));
        }
        return names;
    }

    private int show(List<Directory> buses) {
        Suite allowed = buses.getFirst().allowed(table);
        List<Row> rows = new ArrayList<>();
        for (Suite.Kind kind : Suite.Kind.values()) {
            for (String name : known.get(kind)) {
                List<String> users = buses.stream()
                        .flatMap(bus -> bus.bindings().stream())
                        .filter(cep -> name.equals(firstChoice(cep, kind, allowed)))
                        .map(Binding::name)
                        .toList();
                rows.add(new Row(name, kind, allowed.get(kind).contains(name), users));
            }
        }
        if (json) {
            List<?> items = rows.stream()
                    .map(row -> Json.object(
                            "name", row.name, "setting", row.kind, "allowed", row.allowed, "ceps", row.users))
                    .toList();
            out().println(Json.write(Json.object("version", 1, "algorithms", items)));
        } else {
            Table text = new Table("NAME", "SETTING", "STANDING", "FIRST CHOICE OF");
            rows.forEach(row -> text.row(
                    row.name,
                    row.kind,
                    row.allowed ? "allowed" : "withdrawn",
                    row.users.size() > 4 ? row.users.size() + " CEPs" : String.join(" ", row.users)));
            out().print(text);
            out().flush();
        }
        return 0;
    }

    private static String firstChoice(Binding cep, Suite.Kind kind, Suite allowed) {
        Suite choices = cep.abilities().choices();
        return kind == Suite.Kind.IDENTITY
                ? cep.identity().algorithm()
                : Stream.concat(choices.within(allowed).get(kind).stream(), choices.get(kind).stream())
                        .findFirst()
                        .orElse("");
    }
}
