package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.store.AuditLog;
import org.cep.authority.store.AuditQuery;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The search goes by the words of the entries, so it is tried on those that the real commands write. */
class AuditSearchTest {
    @Test
    void entriesAreFoundByCepActionAndDay(@TempDir Path state) {
        AuthorityFixture authority = new AuthorityFixture(state).init();
        authority.enrol(authority.invite("relay-1", 1));
        authority.enrol(authority.invite("relay-10", 2));
        authority.succeed("import-scl", System.getProperty("cep.root", ".") + "/config/three-bays.scd", "--yes");
        authority.succeed("stage", "monitor", "--cep", "relay-10", "--yes");
        authority.succeed("algorithms", "--withdraw", "AES-256-GCM", "--yes");
        authority.succeed("revoke", "relay-1");
        try (Database database = AuthorityState.at(state).open()) {
            AuditLog log = database.audit();
            assertThat(find(log, "RELAY-1", "")).hasSize(4).noneMatch(summary -> summary.contains("relay-10"));
            assertThat(find(log, "relay-*", "")).isEmpty();
            assertThat(find(log, "", "enrolment")).hasSize(2);
            assertThat(find(log, "relay-10", "invitation")).hasSize(2);
            assertThat(find(log, "", "revocation")).singleElement().asString().contains("revocation of relay-1");
            assertThat(find(log, "", "stage")).singleElement().asString().contains("changed CEP relay-10");
            assertThat(find(log, "", "policy")).hasSize(1);
            assertThat(find(log, "", "algorithms")).hasSize(1);
            assertThat(log.actions()).contains("init", "invitation", "stage");

            AuditEntry last = log.latest(AuditQuery.of(""), 1).getFirst();
            Optional<LocalDate> day = Optional.of(LocalDate.parse(last.time().substring(0, 10)));
            assertThat(log.latest(new AuditQuery("", "", "", day, day, Long.MAX_VALUE), 1))
                    .containsExactly(last);
            assertThat(log.latest(
                            new AuditQuery("", "", "", day.map(it -> it.plusDays(1)), Optional.empty(), Long.MAX_VALUE),
                            1))
                    .isEmpty();
            assertThat(log.latest(new AuditQuery("", "", "", Optional.empty(), day, 2), 9))
                    .hasSize(1);
        }
    }

    private static List<String> find(AuditLog log, String cep, String action) {
        return log
                .latest(new AuditQuery("", cep, action, Optional.empty(), Optional.empty(), Long.MAX_VALUE), 99)
                .stream()
                .map(entry -> entry.change().summary())
                .toList();
    }
}
