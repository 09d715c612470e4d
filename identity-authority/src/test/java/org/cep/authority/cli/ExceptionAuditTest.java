package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExceptionAuditTest {
    private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

    @Test
    void eachUseOfCepAllowIsOpenedAndClosedOnce(@TempDir Path folder) {
        Operator operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.254:61850");
        AlarmRecord open = exception(1);
        AlarmRecord closed = open.clearedAt(NOON.plusSeconds(60));
        AlarmRecord overBeforeItWasHeardOf = exception(2).clearedAt(NOON.plusSeconds(5));

        try (Database database = operator.open()) {
            for (AlarmRecord alarm : List.of(open, open, closed, closed, overBeforeItWasHeardOf)) {
                database.history()
                        .store(
                                new HistoryBatch(List.of(alarm), List.of(), List.of(), List.of()),
                                new History.Mark(NOON, false));
            }
        }

        assertThat(operator.does("audit").output())
                .contains("src-mac 02:00:00:00:00:77")
                .containsOnlyOnce("relay on bus default opened exception #1")
                .containsOnlyOnce("closed exception #1")
                .containsOnlyOnce("opened exception #2")
                .containsOnlyOnce("closed exception #2");
    }

    private static AlarmRecord exception(int number) {
        return new AlarmRecord(
                number,
                new AlarmKey("default", "relay", "exception-open", "exception #" + number),
                "lets in plain GOOSE and SV with src-mac 02:00:00:00:00:77",
                NOON);
    }
}
