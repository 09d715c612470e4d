package org.cep.authority.report;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.StringWriter;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.audit.Verification;
import org.cep.authority.history.Acknowledgement;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.DropCount;
import org.cep.authority.history.HistoryQuery;
import org.cep.authority.history.Incident;
import org.cep.authority.history.Times;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Program;

/** One page with no script and nothing fetched, so that it can be filed, mailed and printed. */
public final class AuditReport {

    private final Database database;
    private final HistoryQuery period;
    private final Instant now;
    private final List<List<?>> changes = new ArrayList<>();
    private final KeyAges keyAges;

    private AuditReport(Database database, HistoryQuery period, Instant now) {
        this.database = database;
        this.period = period;
        this.now = now;
        keyAges = new KeyAges(now);
    }

    /** The caller holds a snapshot of the database. {@code key} is the authority's. */
    public static String html(Database database, Identity key, boolean serving, HistoryQuery period, Instant now) {
        return new AuditReport(database, period, now).write(key, serving);
    }

    private String write(Identity key, boolean serving) {
        database.audit().forEach(this::read);
        ProtectionSections protection = new ProtectionSections(
                database.directories(), database.history().ceps(), keyAges);
        List<Section> sections = List.of(
                summary(key, serving),
                protection.unprotected(),
                protection.streams(),
                protection.ceps(),
                alarms(),
                drops(),
                new Section(
                        "Changes",
                        "The audit log's entries in the period.",
                        List.of("Entry", "Time", "By", "Change", "Details"),
                        changes,
                        "Nothing was changed."));
        StringWriter page = new StringWriter();
        new DefaultMustacheFactory("org/cep/authority/report")
                .compile("report.html")
                .execute(
                        page,
                        Map.of(
                                "made",
                                Times.format(now),
                                "sections",
                                sections.stream().map(Section::values).toList()));
        return page.toString();
    }

    /**  A damaged entry is for the verification to name. */
    private void read(AuditEntry entry) {
        Instant time;
        try {
            time = Instant.parse(entry.time());
        } catch (DateTimeParseException e) {
            return;
        }
        String details = String.join("\n", entry.change().details());
        keyAges.mentioned(entry.change().summary() + " " + details, time);
        if (!time.isBefore(period.from().truncatedTo(ChronoUnit.SECONDS)) && !time.isAfter(period.until())) {
            changes.add(List.of(
                    entry.head().number(),
                    entry.time(),
                    entry.actor(),
                    entry.change().summary(),
                    details));
        }
    }

    private Section summary(Identity key, boolean serving) {
        return new Section(
                "Summary",
                "All times are in UTC. Protection is shown as it is now; alarms, drops and changes are those of the period.",
                List.of("Item", "Value"),
                List.of(
                        List.of(
                                "Period",
                                (period.from().equals(HistoryQuery.ALL.from())
                                                ? "the start of the records"
                                                : Times.format(period.from()))
                                        + " to " + Times.format(Collections.min(List.of(now, period.until())))),
                        List.of(
                                "Authority",
                                "release " + new Program().getVersion()[0]
                                        + (serving
                                                ? ", serving"
                                                : ", NOT serving"
                                                        + database.history()
                                                                .mark()
                                                                .map(mark -> " since " + Times.format(mark.time()))
                                                                .orElse(""))),
                        List.of(
                                "Authority's key",
                                key.algorithm() + " " + key.fingerprint() + ", age " + keyAges.of(key)),
                        List.of("Audit log", verification()),
                        List.of(
                                "Alarms that stand",
                                database.history().alarms().standing().size())),
                "");
    }

    private String verification() {
        try {
            Verification verification = new Verification(List.of());
            database.audit().forEach(verification);
            return "the hash chain is whole, and its head is " + verification.finish(database.directories());
        } catch (Problem broken) {
            return "BROKEN: " + broken.getMessage();
        }
    }

    private Section alarms() {
        List<AlarmRecord> alarms =
                database.history().alarms().latest(period, Integer.MAX_VALUE).reversed();
        return new Section(
                "Alarms",
                "Whatever stood in the period, with each consequence after its cause. Alarms are kept for "
                        + History.MAX_AGE.toDays() + " days, up to " + History.MAX_ALARMS + " of them.",
                List.of(
                        "Id",
                        "Follows from",
                        "Raised",
                        "Lasted",
                        "Level",
                        "Bus",
                        "CEP",
                        "Alarm",
                        "Detail",
                        "Acknowledged"),
                Incident.fold(alarms).stream()
                        .flatMap(Incident::alarms)
                        .<List<?>>map(alarm -> List.of(
                                alarm.id(),
                                alarm.cause() == 0 ? "" : alarm.cause(),
                                Times.format(alarm.raised()),
                                Times.format(alarm.duration(now)) + (alarm.isStanding() ? " so far" : ""),
                                alarm.severity(),
                                alarm.bus(),
                                alarm.cep(),
                                alarm.kind(),
                                alarm.words(),
                                alarm.acknowledged()
                                        .map(Acknowledgement::toString)
                                        .orElse("")))
                        .toList(),
                "No alarm is on record for the period.");
    }

    private Section drops() {
        return new Section(
                "Refused frames",
                "Counted by whole hours, without routine filtering. Frames that would be dropped got through because the stage was not enforce.",
                List.of("Bus", "CEP", "Reason", "Dropped", "Would be dropped"),
                database.history().totals(period).stream()
                        .filter(total -> !DropCount.isRoutine(total.reason()))
                        .<List<?>>map(total ->
                                List.of(total.bus(), total.cep(), total.reason(), total.dropped(), total.spared()))
                        .toList(),
                "No refused frame is on record for the period.");
    }
}
