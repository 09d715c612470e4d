package org.cep.simulation;

import org.cep.core.plan.Protection;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;
import static org.cep.simulation.Clock.show;

import org.cep.core.alarm.Alarm;
import org.cep.core.directory.Directory;
import org.cep.core.keying.KeyingStatus;
import org.jspecify.annotations.Nullable;

/** The promises about the control plane: news spreads, alarms tell the truth, and in the end everyone agrees. */
final class Supervision {
    static final long PERIOD = 700 * MILLI;

    private static final long NEWS = 5 * SECOND;

    /** The silence after which a heartbeat is missed, and the longest wait for a handshake; each with a beat's slack. */
    private static final long NOTICED = 5200 * MILLI;

    private static final long NOTICED_MID_HANDSHAKE = 10_200 * MILLI;

    private final World world;
    private final Clock clock;

    Supervision(World world) {
        this.world = world;
        clock = world.clock;
    }

    /** Returns whether every wanted box is ready, free of alarms, and holds the authority's directory. */
    boolean inspect() {
        boolean settled = world.authority.host.life != null;
        for (Box box : world.boxes) {
            if (box.cep != null && box.isWanted()) {
                KeyingStatus status = box.cep.status();
                clock.note(() ->
                        box + (status.keyed() ? " is ready " : " is not ready " + status.peers()) + status.alarms());
                inspect(box.cep, status);
                settled &= status.keyed()
                        && status.alarms().isEmpty()
                        && box.cep.directory.latest().serial()
                                == world.authority.directory.latest().serial()
                        && box.cep
                                .directory
                                .latest()
                                .entries()
                                .equals(world.authority.directory.latest().entries());
            } else if (box.cep != null && !box.cep.knows(box)) {
                KeyingStatus status = box.cep.status();
                clock.require(
                        !status.keyed() && shows(status, Alarm.Kind.REVOKED, ""), () -> box + " hides its revocation");
            } else {
                settled &= !box.isWanted();
            }
        }
        return settled;
    }

    private void inspect(Cep cep, KeyingStatus status) {
        AuthorityHost authority = world.authority;
        clock.require(!shows(status, Alarm.Kind.REVOKED, ""), () -> cep + " was revoked against the operator's will");
        requireNews(cep, authority.host.life, authority.directory);
requireRevocationsOrAlarm(cep, status);
        requireAlarm(cep, authority.host, authority.downSince, 0, shows(status, Alarm.Kind.AUTHORITY_UNREACHABLE, ""));
        for (Box peer : world.boxes) {
            if (peer.equals(cep.box) || !peer.isWanted() || peer.membership == null) {
                continue;
            }
            // Of two directories that a restore has forked, neither replaces the other until the authority merges them.
            if (peer.cep != null
                    && authority.restored == NEVER
                    && peer.cep
                            .directory
                            .at(clock.now() - NEWS)
                            .byCepId(cep.box.cepId)
                            .isPresent()) {
                requireNews(cep, peer.cep.life, peer.cep.directory);
            }
            requireTightDelayLimit(cep, peer, status);
if (cep.knows(peer) && (peer.cep == null || peer.cep.knows(cep.box))) {
                long known = Math.max(knownSince(cep, peer), peer.cep == null ? 0 : knownSince(peer.cep, cep.box));
                requireAlarm(
                        cep,
                        peer.host,
                        peer.downSince,
                        known,
                        shows(status, Alarm.Kind.PEER_UNREACHABLE, peer.bay.name + " "));
            }
        }
    }

    /** This holds whatever is done to the control traffic. */
 private void requireRevocationsOrAlarm(Cep cep, KeyingStatus status) {
 long then = clock.now() - NEWS;
 if (cep.life.started < then && world.authority.restored == NEVER
 && !world.authority.directory.at(then).revocations().stream().allMatch(gone -> cep.directory.latest().isRevoked(gone.cepId()))) {
 clock.require(shows(status, Alarm.Kind.AUTHORITY_UNREACHABLE, "") || shows(status, Alarm.Kind.DIRECTORY_BEHIND, ""),
 () -> cep + " lacks a revocation of 5 s ago, and raises no alarm");
 world.count("alarms required for a missing revocation");
 }
 }

 /** A limit that is true because it is vast would be of no use. */
 private void requireTightDelayLimit(Cep cep, Box peer, KeyingStatus status) {
 long maxDelay = Protection.DEFAULT_MAX_DELAY.toNanos();
 for (KeyingStatus.PeerStatus shown : status.peers()) {
 if (shown.name().equals(peer.bay.name) && cep.knows(peer)) {
 long limit = shown.delayLimitNanos();
 clock.require(limit <= 2 * maxDelay || shows(status, Alarm.Kind.DELAY_LIMIT_WIDENED, "frames from " + shown.name()),
 () -> cep + " raises no alarm for a delay limit of " + show(limit));
 clock.require(limit <= maxDelay + world.paths.roundTrip() + 5 * MILLI || peer.cep == null
 || knownSince(peer.cep, cep.box) > clock.now() - NEWS || knownSince(cep, peer) > clock.now() - NEWS
 || !world.paths.inTouch(cep.life, peer.cep.life, NEWS + SECOND),
 () -> cep + " is in touch with " + peer + ", and has a delay limit of " + show(limit));
 }
 }
 }

 private void requireNews(Cep cep, @Nullable ProcessRun informed, History<Directory> theirs) {
        if (informed != null && world.paths.inTouch(cep.life, informed, NEWS)) {
            Directory old = theirs.at(clock.now() - NEWS);
            Directory own = cep.directory.latest();
            clock.require(
                    own.serial() >= old.serial()
                            && old.revocations().stream().allMatch(gone -> own.isRevoked(gone.cepId())),
                    () -> cep + " still lacks directory " + old.serial() + ", which " + informed.host + " had 5 s ago");
        }
    }

    private void requireAlarm(Cep cep, Host other, long downSince, long known, boolean raised) {
        ProcessRun life = other.listener == null ? null : other.life;
        long lost = Math.min(world.paths.cutSince(cep.box.host, other), life == null ? downSince : NEVER);
        long watching = Math.max(cep.life.started, known);
        if (lost != NEVER) {
            boolean wasSteady = watching < lost - Paths.RECOVERY
                    && downSince < lost - 20 * SECOND
                    && !world.paths.wasTroubled(cep.box.host, other, lost - Paths.RECOVERY, lost - 1);
            if (clock.now() - Math.max(lost, watching) > (wasSteady ? NOTICED : NOTICED_MID_HANDSHAKE)) {
                clock.require(raised, () -> cep + " raises no alarm about " + other + ", lost at " + show(lost));
                world.count("alarms required");
            }
        } else if (clock.now() - known > Paths.RECOVERY && world.paths.inTouch(cep.life, life, Paths.RECOVERY)) {
            clock.require(!raised, () -> cep + " raises a false alarm about " + other);
        }
    }

    private long knownSince(Cep cep, Box other) {
        return cep.directory.since(directory -> directory.byCepId(other.cepId).isPresent(), clock.now());
    }

    private static boolean shows(KeyingStatus status, Alarm.Kind kind, String start) {
        return status.alarms().stream()
                .anyMatch(alarm -> alarm.kind() == kind && alarm.detail().startsWith(start));
    }
}
