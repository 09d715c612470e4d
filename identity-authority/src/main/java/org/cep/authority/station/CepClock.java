package org.cep.authority.station;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.cep.authority.history.AttackRecord;
import org.cep.authority.store.History;
import org.cep.core.control.Episode;
import org.cep.core.wire.Text;

/** Turns a CEP's times into the authority's, by one report that arrived at a known time. A CEP has no wall clock. */
record CepClock(long nowNanos, Instant arrived) {
    /** Whatever a faulty CEP says, nothing lies in the future or before the history's start. */
    Instant at(long nanos) {
        return arrived.minusNanos(Math.clamp(nowNanos - nanos, 0, History.MAX_AGE.toNanos()))
                .truncatedTo(ChronoUnit.MILLIS);
    }

    Optional<AttackRecord> attack(Episode episode) {
        return episode.attack()
                .map(attack -> new AttackRecord(
                        attack.sources().stream().map(Text::printable).toList(),
                        attack.reasons().stream().map(Text::printable).toList(),
                        attack.frames(),
                        attack.delivered(),
                        at(attack.firstNanos()),
                        at(attack.lastNanos())));
    }
}
