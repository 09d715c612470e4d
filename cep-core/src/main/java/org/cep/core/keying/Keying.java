package org.cep.core.keying;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus.PeerStatus;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;

/** A CEP's whole control plane. One thread makes every call, those of its conversations included. */
public final class Keying implements Listener {
    /** What the control plane hands on. None of these may block. */
    public interface Output {
        void keysChanged(KeyTable table);

        /** A newer directory is in force, and should be stored. */
        void directoryChanged(SignedDirectory directory);

        /** Frames that came with a grant of this key. They precede every frame sealed under it. */
        void piggybacked(KeyTable.Held key, List<Bytes> frames);

        /** What became of waiting frames that left with a grant: sealed once it is confirmed, or else given up. */
        void leftWithGrant(List<Bytes> frames, Verdict verdict);
    }

    private final Self self;
    private final Dialer dialer;
    private final Output output;
    private final Replica replica;
    private final OwnKeys ownKeys;
    private final Peers peers;
    private final Staging staging;
    private final Call authority;
    private final RateLimit memberFetches;
    private final RateLimit strangerFetches;
    private final RateLimit resolutions;
    private Protection protection;
    private StreamTable streams = StreamTable.EMPTY;

    // The stored directory may lack peers, so the authority gets one chance to say so before we call ourselves keyed.
    private boolean informed;

    /** Hands the first keys to {@code output} at once. Nothing is dialled before the first {@link #tick}. */
    public Keying(
            Self self, SignedDirectory stored, Protection protection, Dialer dialer, Output output, long nowNanos) {
        this.self = self;
        this.protection = protection;
        this.dialer = dialer;
        this.output = output;
        memberFetches = new RateLimit(4, 2, nowNanos);
        strangerFetches = new RateLimit(4, 2, nowNanos);
        resolutions = new RateLimit(1, 4, nowNanos);
        replica = new Replica(self, stored, this::directoryChanged);
        ownKeys = new OwnKeys(self, protection);
        peers = new Peers(self, replica, ownKeys);
        staging = new Staging(self, protection, peers);
        authority = new Call(
                dialer,
                self.membership().authorityEndpoints(),
                replica,
                replica.shelf(_ -> true),
                (session, hello, now) ->
                        new Subscription(self, protection().kems().getFirst(), session, hello, now),
                this::settle,
                nowNanos);
        replan(nowNanos);
        settle(nowNanos);
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new Receiving(self, this, link, nowNanos);
    }

    /** Must be called every {@link Timing#TICK_NANOS}. */
    public void tick(long nowNanos) {
        if (staging.advance(nowNanos)) {
            ownKeys.plan(staging.needs(), protection, nowNanos);
        }
        ownKeys.advance(nowNanos);
        authority.tick(nowNanos);
        boolean heldChanged = false;
        for (Peer peer : peers.all()) {
            peer.call().tick(nowNanos);
            heldChanged |= peer.held().expire(nowNanos);
        }
        settle(nowNanos);
        if (heldChanged) {
            publish();
        }
    }

    /** Applies new algorithms and lifetimes, by ordinary rollovers. */
    public void reconfigure(Protection newProtection, long nowNanos) {
        if (!newProtection.accept().equals(protection.accept())) {
            peers.all().forEach(Peer::dismiss);
        }
        protection = newProtection;
        replan(nowNanos);
        settle(nowNanos);
    }

    /** Asks the authority about a device that the directory lacks. The answer, if any, is a newer directory. */
    public void resolve(MacAddress device, long nowNanos) {
        ask(device.toString(), nowNanos);
    }

    public KeyingStatus status(long nowNanos) {
        List<PeerStatus> states = peers.all().stream()
                .map(peer -> new PeerStatus(
                        peer.binding().name(),
                        peer.binding().control(),
                        peer.call().isUp(),
                        ownKeys.serves(peer.unit()),
                        peer.held().isKeyed(self.unit())))
                .toList();
        informed |= authority.hasFailed()
                || authority
                        .established()
                        .filter(session -> session.theirSerial() > 0
                                && session.theirSerial() <= directory().serial())
                        .isPresent();
        boolean keyed = isBound() && informed && states.stream().allMatch(peer -> peer.sending() && peer.receiving());
        return new KeyingStatus(
                keyed, directory().serial(), authority.isUp(), ownKeys.rekeys(), states, alarms(nowNanos));
    }

    Directory directory() {
        return replica.directory();
    }

    Protection protection() {
        return protection;
    }

    DirectoryExchange.Shelf shelf(BooleanSupplier isMember) {
        return replica.shelf(now -> (isMember.getAsBoolean() ? memberFetches : strangerFetches).admits(now));
    }

    Peer peer(String name, long unit, long nowNanos) {
        return peers.find(unit).orElseGet(() -> {
            if (directory().isRevoked(unit) || !isBound()) {
                throw new Problem((isBound() ? name : self.membership().name()) + " was revoked");
            }
            ask(name, nowNanos);
            throw new Problem(name + " is not in directory " + directory().serial() + " of bus "
                    + directory().bus());
        });
    }

    void granted(Peer owner, List<Bytes> frames) {
        publish();
        if (!frames.isEmpty()) {
            owner.held().list().stream()
                    .filter(held -> held.scope() instanceof Scope.Pair)
                    .reduce((_, newer) -> newer)
                    .ifPresent(held -> output.piggybacked(held, frames));
        }
    }

    /** Acts on whatever the last event changed among our own keys. */
    void settle(long nowNanos) {
        if (ownKeys.takeChanged()) {
            streams = staging.table(ownKeys::route);
            publish();
            peers.all().forEach(peer -> peer.catchUp(nowNanos));
        }
    }

    private void ask(String nameOrDevice, long nowNanos) {
        if (resolutions.admits(nowNanos)) {
            authority.established().ifPresent(session -> session.send(new Message.Resolve(nameOrDevice)));
        }
    }

    private boolean isBound() {
        return directory().byUnit(self.unit()).isPresent();
    }

    private void directoryChanged(long nowNanos) {
        replan(nowNanos);
        output.directoryChanged(replica.current());
    }

    private void replan(long nowNanos) {
        peers.follow(peer -> callTo(peer, nowNanos), nowNanos);
        staging.follow(directory(), protection, nowNanos);
        ownKeys.plan(staging.needs(), protection, nowNanos);
    }

    private Call callTo(Peer peer, long nowNanos) {
        return new Call(
                dialer,
                List.of(peer.binding().control()),
                replica,
                replica.shelf(_ -> false),
                (session, hello, now) ->
                        new Granting(self, peer, ownKeys, this::protection, output, session, hello, now),
                this::settle,
                nowNanos);
    }

    void publish() {
        output.keysChanged(new KeyTable(
                ownKeys.route(Scope.GROUP),
                peers.stations(staging::admitsPlainFrom),
                streams,
                staging.stage(),
                staging.mode()));
    }

    private List<Alarm> alarms(long nowNanos) {
        List<Alarm> alarms = new ArrayList<>();
        if (!isBound()) {
            alarms.add(new Alarm(Alarm.Kind.REVOKED, self.membership().name() + " was revoked or replaced"));
        }
        replica.alarm().ifPresent(alarms::add);
        authority.outage(nowNanos).ifPresent(why -> alarms.add(new Alarm(Alarm.Kind.AUTHORITY_UNREACHABLE, why)));
        Set<Long> overdue = ownKeys.overdue(nowNanos);
        Set<Long> awaited = staging.awaited(nowNanos);
        for (Peer peer : peers.all()) {
            String name = peer.binding().name();
            peer.call()
                    .outage(nowNanos)
                    .ifPresent(why -> alarms.add(new Alarm(Alarm.Kind.PEER_UNREACHABLE, name + " at " + why)));
            ownKeys.refusedBy(peer.unit())
                    .ifPresent(algorithm -> alarms.add(
                            new Alarm(Alarm.Kind.ALGORITHM_REFUSED, name + " does not accept " + algorithm)));
            if (overdue.contains(peer.unit())) {
                alarms.add(new Alarm(Alarm.Kind.REKEY_OVERDUE, name + " has not confirmed the next key"));
            }
            if (awaited.contains(peer.unit())) {
                alarms.add(new Alarm(Alarm.Kind.CHANGE_PENDING, "a change of stage or policy waits for " + name));
            }
        }
        return alarms;
    }
}
