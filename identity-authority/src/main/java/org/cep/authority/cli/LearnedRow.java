package org.cep.authority.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.cep.authority.scl.StreamType;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.MacAddress;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;

/**
 * A learned stream as it is listed.
 *
 * @param state {@code learned}, {@code policy} where that decides instead, or {@code void} once its CEP is gone
 * @param publishers the CEPs that may send it
 */
record LearnedRow(String bus, LearnedStream stream, String state, List<String> publishers) {
    static List<LearnedRow> of(Directory directory) {
        Map<StreamName, StreamPublishers.Entry> entries = StreamPublishers.of(directory);
        return directory.learned().stream()
                .map(stream -> {
                    StreamPublishers.Entry entry = entries.get(stream.name());
                    return entry == null
                            ? new LearnedRow(directory.bus(), stream, "void", List.of())
                            : new LearnedRow(
                                    directory.bus(),
                                    stream,
                                    entry.policy().isEmpty() ? "learned" : "policy",
                                    entry.ceps().stream().map(Binding::name).toList());
                })
                .sorted(Comparator.comparing(row -> row.stream.name().toString()))
                .toList();
    }

    static String table(List<LearnedRow> rows) {
        Table table = new Table("STREAM", "TYPE", "BUS", "STATE", "CEP", "DEVICE");
        rows.forEach(row -> table.row(
                row.stream.name(),
                row.type(),
                row.bus,
                row.state,
                row.publishers.isEmpty() ? "-" : String.join(" ", row.publishers),
                row.device().orElse("-")));
        return table.isEmpty() ? "No stream has been learned yet.\n" : table.toString();
    }

    ObjectNode json() {
        return Json.object(
                "name",
                stream.name().toString(),
                "type",
                type().name(),
                "bus",
                bus,
                "state",
                state,
                "ceps",
                publishers,
                "device",
                device().orElse(null));
    }

    private StreamType type() {
        return StreamType.of(stream.seen().address());
    }

    private Optional<String> device() {
        return Optional.of(stream.seen().device())
                .filter(device -> !device.equals(LearnedStream.NO_DEVICE))
                .map(MacAddress::toString);
    }
}
