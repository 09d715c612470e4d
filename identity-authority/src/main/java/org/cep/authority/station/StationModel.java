package org.cep.authority.station;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongFunction;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.server.Handovers.Handover;
import org.cep.authority.server.SessionState;
import org.cep.authority.store.History;
import org.cep.core.control.Episode;
import org.jspecify.annotations.Nullable;

/** Turns one look at the station after another into alarms with a beginning and an end. It has no thread and no clock. */
public final class StationModel {
    /** As long as a CEP itself remembers a lost stream that is outside the policy. */
    private static final Duration SILENCE_MEMORY = Duration.ofHours(24);

    private static final AlarmKey UNWRITABLE = new AlarmKey("", "", AlarmKinds.HISTORY_UNWRITABLE, "");

    private final Alarms alarms;
    private final ConnectionGrace grace;
    private final Unstored unstored = new Unstored();
    private final Map<List<String>, CepHistory> histories = new HashMap<>();
    private Map<AlarmKey, Instant> passingSince = Map.of();

    /** Takes up the stored history, which it does not touch again. */
    public StationModel(History history, Instant now, long nowNanos) {
        alarms = new Alarms(history.alarms().standing(), history.alarms().lastId(), nowNanos);
        grace = new ConnectionGrace(nowNanos);
        history.ceps().forEach(cep -> history(cep.bus(), cep.cep()).resume(cep));
        history.mark()
                .ifPresent(mark -> alarms.ended(
                        Causes.AUTHORITY_DOWN,
                        "",
                        mark.stopped()
                                ? "the authority was stopped"
                                : "the authority ended abruptly, within a minute after this time",
                        Optional.empty(),
                        mark.time(),
                        now));
    }

    /** What was taken on the control thread, with the awaited CEPs and the alarms as of the last look. */
    public synchronized StationSnapshot complete(StationSnapshot taken) {
        return new StationSnapshot(
                taken.directories(),
                taken.presences(),
                taken.nowNanos(),
                grace.awaited(taken, alarms),
                alarms.standing());
    }

    /**
     * Should be called each second, with handovers that were taken together with the snapshot.
     *
     * @return what has changed since the look before
     */
    public synchronized List<AlarmChange> look(StationSnapshot taken, List<Handover> handovers, Instant now) {
        LongFunction<Instant> wall = nanos -> now.minusNanos(taken.nowNanos() - nanos);
        alarms.advance(taken.nowNanos());
        forEach(taken, handovers, (history, handover) -> history.takeEnded(handover.journal(), clock(handover, wall)));
        List<Bus> buses = complete(taken).buses();
        Map<List<String>, CepHealth> ceps = new HashMap<>();
        Map<List<String>, CepClock> clocks = new HashMap<>();
        for (Bus bus : buses) {
            for (CepHealth cep : bus.ceps()) {
                List<String> place = List.of(bus.name(), cep.name());
                ceps.put(place, cep);
                cep.presence().filter(SessionState::hasReported).ifPresent(session -> {
                    CepClock clock =
                            new CepClock(session.health().journal().nowNanos(), wall.apply(session.reportedNanos()));
                    clocks.put(place, clock);
                    history(bus.name(), cep.name()).follow(session.health().journal(), clock);
                });
            }
        }
        Map<AlarmKey, Finding> found = new LinkedHashMap<>();
        buses.forEach(bus -> found.putAll(bus.findings()));
        raise(found, ceps, clocks, now.truncatedTo(ChronoUnit.MILLIS));
        alarms.standing().stream()
                .filter(alarm -> isOver(alarm, found.containsKey(alarm.key()), ceps.get(place(alarm.key())), now))
                .forEach(alarm -> alarms.clear(alarm.key(), now));
        alarms.findCauses();
        forEach(
                taken,
                handovers,
                (history, handover) -> history.takeSamples(handover.journal(), clock(handover, wall)));
        clocks.forEach((place, clock) -> history(place.getFirst(), place.getLast())
                .takeReport(requireNonNull(ceps.get(place)).lastReport(), clock.arrived()));
        return alarms.takeChanges();
    }

    /** Takes in an acknowledgement that was made in the database. The next look tells of it. */
    public synchronized void acknowledged(AlarmRecord stored) {
        alarms.acknowledged(stored);
    }

    /** What should be stored. At the {@code end} that includes the routine counts, which otherwise wait their turn. */
    public synchronized HistoryBatch takeUnstored(boolean end) {
        if (end) {
            histories.values().forEach(CepHistory::store);
        }
        return unstored.take(alarms.takeUnstored());
    }

    /** Says why the history cannot be stored, or that it can. */
    synchronized void storing(Optional<String> trouble, Instant now) {
        trouble.ifPresentOrElse(
                why -> alarms.stand(UNWRITABLE, "", why, Optional.empty(), now), () -> alarms.clear(UNWRITABLE, now));
    }

    private void raise(
            Map<AlarmKey, Finding> found,
            Map<List<String>, CepHealth> ceps,
            Map<List<String>, CepClock> clocks,
            Instant now) {
        Map<AlarmKey, Episode> reported = new HashMap<>();
        ceps.forEach((place, cep) -> cep.lastReport()
                .alarms()
                .forEach(episode -> reported.put(Finding.of(episode).key(place.getFirst(), place.getLast()), episode)));
        Map<AlarmKey, Instant> passing = new HashMap<>();
        found.forEach((key, finding) -> {
            Episode episode = reported.get(key);
            CepClock clock = clocks.get(place(key));
            if (episode != null && clock != null) {
                alarms.stand(
                        key, finding.peer(), finding.detail(), clock.attack(episode), clock.at(episode.raisedNanos()));
                return;
            }
            Instant since = passingSince.getOrDefault(key, now);
            if (finding.passes()
                    && Duration.between(since, now).abs().compareTo(Duration.ofNanos(CepHealth.STALE_NANOS)) < 0) {
                passing.put(key, since);
            } else {
                alarms.stand(key, finding.peer(), finding.detail(), Optional.empty(), since);
            }
        });
        passingSince = passing;
    }

    /** An alarm is not over just because its CEP does not report. It is when the CEP is revoked. */
    private static boolean isOver(AlarmRecord alarm, boolean found, @Nullable CepHealth cep, Instant now) {
        if (cep == null) {
            return !found && !alarm.cep().isEmpty();
        }
        return found
                ? EarlierSilences.isOnlyRemembered(alarm, cep)
                        && (alarm.acknowledged().isPresent()
                                || alarm.duration(now).compareTo(SILENCE_MEMORY) > 0)
                : cep.isHeard();
    }

    private void forEach(StationSnapshot taken, List<Handover> handovers, BiConsumer<CepHistory, Handover> action) {
        for (Handover handover : handovers) {
            taken.directories()
                    .forEach(directory -> directory
                            .byCepId(handover.cepId())
                            .ifPresent(cep -> action.accept(history(directory.bus(), cep.name()), handover)));
        }
    }

    private CepHistory history(String bus, String cep) {
        return histories.computeIfAbsent(List.of(bus, cep), _ -> new CepHistory(bus, cep, alarms, unstored));
    }

    private static CepClock clock(Handover handover, LongFunction<Instant> wall) {
        return new CepClock(handover.journal().nowNanos(), wall.apply(handover.arrivedNanos()));
    }

    private static List<String> place(AlarmKey key) {
        return List.of(key.bus(), key.cep());
    }
}
