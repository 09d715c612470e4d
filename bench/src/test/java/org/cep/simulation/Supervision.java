package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;
import static org.cep.simulation.Clock.show;

import org.cep.core.alarm.Alarm;
import org.cep.core.directory.Directory;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.plan.Protection;
import org.jspecify.annotations.Nullable;

/** The promises about the control plane: directories spread, alarms tell the truth, and in the end everyone agrees. */
final class Supervision {
    static final long PERIOD = 700 * MILLI;

    private static final long PROPAGATION = 5 * SECOND;

    /** The silence after which a heartbeat is missed, and the longest wait for a handshake; each with a beat's slack. */
    private static final long NOTICED = 5200 * MILLI;

    private static final long NOTICED_MID_HANDSHAKE = 10_200 * MILLI;

    private final Simulation simulation;
    private final Clock clock;

    Supervision(Simulation simulation) {
        this.simulation = simulation;
        clock = simulation.clock;
    }

    /** Returns whether every wanted CEP is ready, free of alarms, and holds the authority's directory. */
    boolean inspect() {
        boolean settled = simulation.authority.host.run != null;
        for (Cep cep : simulation.ceps) {
            if (cep.process != null && cep.isTrusted()) {
                KeyingStatus status = cep.process.status();
                clock.note(() ->
                        cep + (status.keyed() ? " is ready " : " is not ready " + status.peers()) + status.alarms());
                inspect(cep.process, status);
                settled &= status.keyed()
                        && status.alarms().isEmpty()
                        && cep.process.directory.latest().serial()
                                == simulation.authority.directory.latest().serial()
                        && cep.process
                                .directory
                                .latest()
                                .entries()
                                .equals(simulation.authority.directory.latest().entries());
            } else if (cep.process != null && !cep.process.knows(cep)) {
                KeyingStatus status = cep.process.status();
                clock.require(
                        !status.keyed() && shows(status, Alarm.Kind.REVOKED, ""), () -> cep + " hides its revocation");
            } else {
                settled &= !cep.isTrusted();
            }
        }
        return settled;
    }

    private void inspect(CepProcess process, KeyingStatus status) {
        AuthorityHost authority = simulation.authority;
        clock.require(
                !shows(status, Alarm.Kind.REVOKED, ""), () -> process + " was revoked against the operator's will");
        requireDirectory(process, authority.host.run, authority.directory);
        requireRevocationsOrAlarm(process, status);
        requireAlarm(
                process, authority.host, authority.downSince, 0, shows(status, Alarm.Kind.AUTHORITY_UNREACHABLE, ""));
        for (Cep peer : simulation.ceps) {
            if (peer.equals(process.cep) || !peer.isTrusted() || peer.membership == null) {
                continue;
            }
            // Of two directories that a restore has forked, neither replaces the other until the authority merges them.
            if (peer.process != null
                    && authority.restored == NEVER
                    && peer.process
                            .directory
                            .at(clock.now() - PROPAGATION)
                            .byCepId(process.cep.cepId)
                            .isPresent()) {
                requireDirectory(process, peer.process.run, peer.process.directory);
            }
            requireTightDelayLimit(process, peer, status);
            if (process.knows(peer) && (peer.process == null || peer.process.knows(process.cep))) {
                long known = Math.max(
                        knownSince(process, peer), peer.process == null ? 0 : knownSince(peer.process, process.cep));
                requireAlarm(
                        process,
                        peer.host,
                        peer.downSince,
                        known,
                        shows(status, Alarm.Kind.PEER_UNREACHABLE, peer.bay.name + " "));
            }
        }
    }

    /** This holds whatever is done to the control traffic. */
    private void requireRevocationsOrAlarm(CepProcess process, KeyingStatus status) {
        long then = clock.now() - PROPAGATION;
        if (process.run.started < then
                && simulation.authority.restored == NEVER
                && !simulation.authority.directory.at(then).revocations().stream()
                        .allMatch(gone -> process.directory.latest().isRevoked(gone.cepId()))) {
            clock.require(
                    shows(status, Alarm.Kind.AUTHORITY_UNREACHABLE, "")
                            || shows(status, Alarm.Kind.DIRECTORY_BEHIND, ""),
                    () -> process + " lacks a revocation of 5 s ago, and raises no alarm");
            simulation.count("alarms required for a missing revocation");
        }
    }

    /** A limit that is true because it is vast would be of no use. */
    private void requireTightDelayLimit(CepProcess process, Cep peer, KeyingStatus status) {
        long maxDelay = Protection.DEFAULT_MAX_DELAY.toNanos();
        for (KeyingStatus.PeerStatus shown : status.peers()) {
            if (shown.name().equals(peer.bay.name) && process.knows(peer)) {
                long limit = shown.delayLimitNanos();
                clock.require(
                        limit <= 2 * maxDelay
                                || shows(status, Alarm.Kind.DELAY_LIMIT_WIDENED, "frames from " + shown.name()),
                        () -> process + " raises no alarm for a delay limit of " + show(limit));
                clock.require(
                        limit <= maxDelay + simulation.paths.roundTrip() + 5 * MILLI
                                || peer.process == null
                                || knownSince(peer.process, process.cep) > clock.now() - PROPAGATION
                                || knownSince(process, peer) > clock.now() - PROPAGATION
                                || !simulation.paths.inTouch(process.run, peer.process.run, PROPAGATION + SECOND),
                        () -> process + " is in touch with " + peer + ", and has a delay limit of " + show(limit));
            }
        }
    }

    private void requireDirectory(CepProcess process, @Nullable ProcessRun informed, History<Directory> theirs) {
        if (informed != null && simulation.paths.inTouch(process.run, informed, PROPAGATION)) {
            Directory old = theirs.at(clock.now() - PROPAGATION);
            Directory own = process.directory.latest();
            clock.require(
                    own.serial() >= old.serial()
                            && old.revocations().stream().allMatch(gone -> own.isRevoked(gone.cepId())),
                    () -> process + " still lacks directory " + old.serial() + ", which " + informed.host
                            + " had 5 s ago");
        }
    }

    private void requireAlarm(CepProcess process, Host other, long downSince, long known, boolean raised) {
        ProcessRun run = other.listener == null ? null : other.run;
        long lost = Math.min(simulation.paths.cutSince(process.cep.host, other), run == null ? downSince : NEVER);
        long watching = Math.max(process.run.started, known);
        if (lost != NEVER) {
            boolean wasSteady = watching < lost - Paths.RECOVERY
                    && downSince < lost - 20 * SECOND
                    && !simulation.paths.wasTroubled(process.cep.host, other, lost - Paths.RECOVERY, lost - 1);
            if (clock.now() - Math.max(lost, watching) > (wasSteady ? NOTICED : NOTICED_MID_HANDSHAKE)) {
                clock.require(raised, () -> process + " raises no alarm about " + other + ", lost at " + show(lost));
                simulation.count("alarms required");
            }
        } else if (clock.now() - known > Paths.RECOVERY && simulation.paths.inTouch(process.run, run, Paths.RECOVERY)) {
            clock.require(!raised, () -> process + " raises a false alarm about " + other);
        }
    }

    private long knownSince(CepProcess process, Cep other) {
        return process.directory.since(
                directory -> directory.byCepId(other.cepId).isPresent(), clock.now());
    }

    private static boolean shows(KeyingStatus status, Alarm.Kind kind, String start) {
        return status.alarms().stream()
                .anyMatch(alarm -> alarm.kind() == kind && alarm.detail().startsWith(start));
    }
}
