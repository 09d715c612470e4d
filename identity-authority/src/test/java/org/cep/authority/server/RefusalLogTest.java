package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.audit.Change;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Message;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.Test;

class RefusalLogTest {
    private final Rig rig = new Rig();
    private final Identity key = rig.authority().identity();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @Test
    void floodCostsAnEntryAnHourAndHidesNoRealInvitation() {
        try (Database database = Database.inMemory()) {
            Invitation real = new Registrar(database, rig.random())
                    .invite("relay", "default", Role.of("relay", List.of(new MacAddress(2))));
            RefusalLog log = new RefusalLog(database, () -> now);
            for (int guess = 0; guess < 1000; guess++) {
                log.record(request(guess), "x".repeat(5000));
                log.summarise();
            }
            assertThat(summaries(database))
                    .hasSize(RefusalLog.ENTRIES_PER_INVITATION + 1)
                    .allMatch(summary -> summary.length() < 500);

            log.record(request(real.id()), "the token is wrong");
            assertThat(summaries(database).getLast())
                    .contains("as relay", Rig.STRANGER.toString(), "the token is wrong");

            now = now.plus(RefusalLog.PAUSE);
            log.summarise();
            assertThat(summaries(database).getLast()).startsWith("refused further enrolments, 994 in all");
            now = now.plus(RefusalLog.PAUSE);
            log.summarise();
            assertThat(summaries(database)).hasSize(RefusalLog.ENTRIES_PER_INVITATION + 3);
        }
    }

    private Message.Enrol request(long invitation) {
        return new Message.Enrol(
                invitation, key.fingerprint(), key, Rig.STRANGER, Abilities.UNSTATED, Bytes.EMPTY, Bytes.EMPTY);
    }

    private static List<String> summaries(Database database) {
        return database.audit().after(0, 1000).stream()
                .map(AuditEntry::change)
                .filter(change -> change.kind().equals(RefusalLog.KIND))
                .map(Change::summary)
                .toList();
    }
}
