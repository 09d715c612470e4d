package org.cep.authority.history;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.cep.host.cli.Json;

/**
 * One alarm, standing or over. Something that took no time, such as a restart, is cleared when it is raised.
 *
 * @param id from 1, never used again
 * @param raised since when it has stood
 * @param cause the id of the alarm that explains this one, or 0
 */
public record AlarmRecord(
        long id,
        AlarmKey key,
        String detail,
        Instant raised,
        Optional<Instant> cleared,
        Optional<Acknowledgement> acknowledged,
        long cause,
        Optional<AttackRecord> attack) {
    /** One that stands, with no more to it. */
    public AlarmRecord(long id, AlarmKey key, String detail, Instant raised) {
        this(id, key, detail, raised, Optional.empty(), Optional.empty(), 0, Optional.empty());
    }

    public String bus() {
        return key.bus();
    }

    public String cep() {
        return key.cep();
    }

    public String kind() {
        return key.kind();
    }

    public String subject() {
        return key.subject();
    }

    public Severity severity() {
        return AlarmKinds.of(kind()).severity();
    }

    public String meaning() {
        return AlarmKinds.of(kind()).meaning();
    }

    public String advice() {
        return AlarmKinds.of(kind()).advice();
    }

    public boolean isStanding() {
        return cleared.isEmpty();
    }

    /** How long it stood, or has stood so far. */
    public Duration duration(Instant now) {
        return Duration.between(raised, cleared.orElse(now));
    }

    /** The detail, with an attack's count and times. */
    public String words() {
        return detail + attack.map(frames -> "; " + frames).orElse("");
    }

    public AlarmRecord with(String newDetail, Optional<AttackRecord> newAttack) {
        return new AlarmRecord(id, key, newDetail, raised, cleared, acknowledged, cause, newAttack);
    }

    public AlarmRecord with(Acknowledgement acknowledgement) {
        return new AlarmRecord(id, key, detail, raised, cleared, Optional.of(acknowledgement), cause, attack);
    }

    public AlarmRecord causedBy(long newCause) {
        return new AlarmRecord(id, key, detail, raised, cleared, acknowledged, newCause, attack);
    }

    /** Never before it was raised, even if the clock was set back. */
    public AlarmRecord clearedAt(Instant time) {
        return new AlarmRecord(
                id,
                key,
                detail,
                raised,
                Optional.of(time.isBefore(raised) ? raised : time),
                acknowledged,
                cause,
                attack);
    }

    /** As {@code cep-authority alarms --json} has it. */
    public ObjectNode json() {
        return Json.object(
                "id",
                id,
                "bus",
                bus(),
                "cep",
                cep(),
                "kind",
                kind(),
                "subject",
                subject(),
                "severity",
                severity(),
                "detail",
                detail,
                "meaning",
                meaning(),
                "advice",
                advice(),
                "raised",
                Times.format(raised),
                "cleared",
                cleared.map(Times::format).orElse(null),
                "acknowledged",
                acknowledged.map(Acknowledgement::json).orElse(null),
                "cause",
                cause == 0 ? null : cause,
                "attack",
                attack.map(AttackRecord::json).orElse(null));
    }
}
