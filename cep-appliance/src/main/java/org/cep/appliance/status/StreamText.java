package org.cep.appliance.status;

import java.util.Locale;
import java.util.stream.Stream;
import org.cep.core.meter.Flow;
import org.cep.core.table.StreamRow;
import org.cep.host.cli.Table;

/** The two tables of streams in the status for people. */
final class StreamText {
    private static final int MAX_STRAYS = 10;
    private static final int MAX_TROUBLES = 20;

    private StreamText() {}

    /** A stream that ran briefly and ended is no trouble. */
    static Table troubles(Status status) {
        Table table = new Table("NOT FLOWING", "WHY");
        shown(status)
                .filter(stream -> !stream.trouble().isEmpty())
                .filter(stream -> stream.flow().lost()
                        || stream.flow().entry().isPresent()
                        || stream.stoppedBy().isPresent())
                .limit(MAX_TROUBLES)
                .forEach(stream -> {
                    table.row(stream.flow().name(), stream.trouble());
                    stream.stoppedBy().ifPresent(reason -> table.row("", "-> " + reason.advice()));
                });
        return table;
    }

    static Table streams(Status status) {
        Table table = new Table(
                "STREAM",
                "WAY",
                "APPID",
                "STATE",
                "FRAMES/S",
                "LAST FRAME",
                "STAGE",
                "PROTECTION",
                "PATH",
                "LAST DROP");
        shown(status).forEach(stream -> {
            Flow flow = stream.flow();
            String unprotected = flow.frames() > 0 && !flow.sealed() ? "plain" : "-";
            table.row(
                    flow.name(),
                    stream.direction(),
                    stream.appId(),
                    flow.lost() ? "LOST" : flow.state(),
                    String.format(Locale.ROOT, flow.framesPerSecond() < 10 ? "%.2f" : "%.0f", flow.framesPerSecond()),
                    flow.quietNanos().isPresent() ? ago(flow.quietNanos().getAsLong()) : "never",
                    flow.entry().map(StreamRow::stage).orElse(status.table().stage()),
                    stream.algorithm().isEmpty() ? unprotected : stream.algorithm(),
                    PathText.path(flow),
                    flow.lastDrop()
                            .map(drop -> drop.reason().label() + ", " + ago(drop.agoNanos()))
                            .orElse("-"));
        });
        return table;
    }

    private static Stream<StreamStatus> shown(Status status) {
        return Stream.concat(
                status.flows().stream().filter(stream -> !stream.isStray()),
                status.flows().stream().filter(StreamStatus::isStray).limit(MAX_STRAYS));
    }

    private static String ago(long nanos) {
        return StatusText.age(nanos) + " ago";
    }
}
