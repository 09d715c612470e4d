package org.cep.authority.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryCsv;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Times;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Json;
import org.cep.host.net.CommandSocket;
import picocli.CommandLine.Option;

/** What the commands that list alarms share: the choice of alarms, and the three formats. */
abstract class AlarmListCommand extends StateCommand {
    @Option(names = "--bus", paramLabel = "NAME", description = "Only this bus.")
    private String bus = "";

    @Option(names = "--cep", paramLabel = "NAME", description = "Only this CEP.")
    private String cep = "";

    @Option(names = "--kind", paramLabel = "KIND", description = "Only this kind of alarm, such as stream-attacked.")
    private String kind = "";

    @Option(
            names = "--find",
            paramLabel = "TEXT",
            description = "Only alarms that mention this, such as a stream or an address.")
    private String text = "";

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--csv", description = "Print CSV.")
    private boolean csv;

    /** A name that nothing has is a mistake, since an empty list would read as good news. */
    HistoryQuery query(Database database) {
        if (json && csv) {
            throw misuse("give --json or --csv, not both");
        }
        List<Directory> directories = database.directories();
        Stream<String> ceps = directories.stream()
                .flatMap(directory -> Stream.concat(
                        directory.bindings().stream().map(Binding::name),
                        directory.revocations().stream().map(Revocation::name)));
        return HistoryQuery.ALL
                .at(known("bus", bus, directories.stream().map(Directory::bus)), known("CEP", cep, ceps))
                .about(known("kind of alarm", kind, AlarmKinds.all().stream()), text);
    }

    /** Returns whether the authority is serving, and warns if it is not. */
    boolean checkServing(Database database) {
        boolean serving = CommandSocket.isListening(home().socket());
        if (!serving) {
            warn("the authority is not serving, so nothing is known "
                    + database.history()
                            .mark()
                            .map(mark -> "after " + Times.format(mark.time()))
                            .orElse("yet"));
        }
        return serving;
    }

    void print(String member, Supplier<List<ObjectNode>> asJson, Supplier<String> asCsv, Supplier<String> asText) {
        out().print(
                        json
                                ? Json.write(Json.object("version", 1, member, asJson.get())) + "\n"
                                : csv ? asCsv.get() : asText.get());
        out().flush();
    }

    void print(List<AlarmRecord> alarms, Instant now, Supplier<String> asText) {
        print(
                "alarms",
                () -> alarms.stream().map(AlarmRecord::json).toList(),
                () -> HistoryCsv.alarms(alarms, now),
                asText);
    }

    private static String known(String what, String given, Stream<String> names) {
        List<String> all = names.distinct().sorted().toList();
        return given.isEmpty()
                ? ""
                : all.stream()
                        .filter(given::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new Problem("no " + what + " is named " + Text.quote(given)
                                + (all.isEmpty() || all.size() > 60 ? "" : "; there are " + String.join(", ", all))));
    }
}
