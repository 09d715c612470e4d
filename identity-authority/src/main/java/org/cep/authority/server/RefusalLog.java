package org.cep.authority.server;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.cep.authority.audit.Change;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Message;

/**
 * Puts refused enrolments in the audit log, which is never pruned and which a stranger must not be able to fill. Each
 * invitation gets a few entries, and so do all made-up ones together. Beyond those there is one entry an hour, with a count.
 * For the database's thread.
 */
public final class RefusalLog {
    /** The kind of its audit entries. */
    public static final String KIND = "enrolment-refused";

    static final int ENTRIES_PER_INVITATION = 5;
    static final Duration PAUSE = Duration.ofHours(1);
    private static final int MAX_REASON = 300;

    private final Database database;
    private final InstantSource clock;
    private final Map<Optional<Long>, Long> refusals = new HashMap<>();
    private Instant summarised = Instant.EPOCH;
    private long unrecorded;
    private String latest = "";

    RefusalLog(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    void record(Message.Enrol request, String reason) {
        Optional<Invitation> invitation = database.invitation(request.invitation());
        String words = invitation.map(known -> "as " + known.name() + " ").orElse("") + "by a CEP that says it is at "
                + request.control() + ": " + reason.substring(0, Math.min(MAX_REASON, reason.length()));
        if (refusals.merge(invitation.map(Invitation::id), 1L, Long::sum) <= ENTRIES_PER_INVITATION) {
            database.audit()
                    .append(Change.of(
                            KIND,
                            "refused an enrolment " + words,
                            "key " + request.identity().fingerprint()));
        } else {
            unrecorded++;
            latest = words;
            summarise();
        }
    }

    /** Writes the entry for those that were only counted, if it is due. */
    void summarise() {
        Instant now = clock.instant();
        if (unrecorded > 0 && Duration.between(summarised, now).abs().compareTo(PAUSE) >= 0) {
            summarised = now;
            database.audit()
                    .append(Change.of(
                            KIND, "refused further enrolments, " + unrecorded + " in all, the last " + latest));
            unrecorded = 0;
        }
    }
}
