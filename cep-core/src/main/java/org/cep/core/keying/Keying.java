package org.cep.core.keying;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.frame.LongMap;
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
    }

    private final Self self;
    private final Dialer dialer;
    private final Output output;
    private final Replica replica;
    private final OwnKeys ownKeys;
    private final Call authority;
    private final Map<Long, Peer> peers = new LinkedHashMap<>();
    private final RateLimit memberFetches;
    private final RateLimit strangerFetches;
    private final RateLimit resolutions;
    private Protection protection;
    private boolean wasInformed;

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
        ownKeys = new OwnKeys(self, stored.directory(), protection, nowNanos);
        authority = new Call(
                dialer,
                self.membership().authorityEndpoints(),
                replica,
                replica.shelf(_ -> true),
                (session, hello, now) ->
                        new Subscription(self, protection().kems().getFirst(), session, hello, now),
                this::settle,
                nowNanos);
        followDirectory(nowNanos);
        settle(nowNanos);
    }

    @Override
    public Conversation accept(Link link, long now) {
        return new Receiving(self, this, link, now);
    }

    /** Must be called every {@link Timing#TICK_NANOS}. */
    public void tick(long now) {
        ownKeys.advance(now);
        authority.tick(now);
        boolean erased = false;
        for (Peer peer : peers.values()) {
            peer.call().tick(now);
            erased |= peer.held().expire(now);
        }
        if (erased) {
            publish();
        }
        settle(now);
    }

    /** Applies new algorithms and lifetimes, by ordinary rollovers. */
    public void reconfigure(Protection newProtection, long now) {
        if (!newProtection.accept().equals(protection.accept())) {
            peers.values().forEach(Peer::dismiss);
        }
        protection = newProtection;
        ownKeys.plan(directory(), protection, now);
        settle(now);
    }

    /** Asks the authority about a device that the directory lacks. The answer, if any, is a newer directory. */
    public void resolve(MacAddress device, long now) {
        ask(device.toString(), now);
    }

    public KeyingStatus status(long now) {
        List<PeerStatus> states = peers.values().stream()
                .map(peer -> new PeerStatus(
                        peer.binding().name(),
                        peer.binding().control(),
                        peer.call().isUp(),
                        ownKeys.serves(peer.unit()),
                        peer.held().isKeyed(self.unit())))
                .toList();
        // The stored directory may lack peers, so the authority gets one chance to say so.
        boolean informed = authority.hasFailed()
                || authority
                        .established()
                        .filter(session -> session.theirSerial() > 0
                                && session.theirSerial() <= directory().serial())
                        .isPresent();
        boolean keyed = isBound()
                && (informed || wasInformed)
                && states.stream().allMatch(peer -> peer.sending() && peer.receiving());
        wasInformed |= informed;
        return new KeyingStatus(keyed, directory().serial(), authority.isUp(), ownKeys.rekeys(), states, alarms(now));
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

    Peer peer(String name, long unit, long now) {
        Peer peer = peers.get(unit);
        if (peer != null) {
            return peer;
        }
        if (directory().isRevoked(unit) || !isBound()) {
            throw new Problem((isBound() ? name : self.membership().name()) + " was revoked");
        }
        ask(name, now);
        throw new Problem(name + " is not in directory " + directory().serial() + " of bus "
                + directory().bus());
    }

    private void ask(String nameOrDevice, long now) {
        if (resolutions.admits(now)) {
            authority.established().ifPresent(session -> session.send(new Message.Resolve(nameOrDevice)));
        }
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
    void settle(long now) {
        if (ownKeys.takeChanged()) {
            publish();
            peers.values().forEach(peer -> peer.catchUp(now));
        }
    }

    private boolean isBound() {
        return directory().byUnit(self.unit()).isPresent();
    }

    private void directoryChanged(long now) {
        followDirectory(now);
        ownKeys.plan(directory(), protection, now);
        output.directoryChanged(replica.current());
    }

    private void followDirectory(long now) {
        for (Peer peer : List.copyOf(peers.values())) {
            if (!isBound() || directory().isRevoked(peer.unit())) {
                peers.remove(peer.unit());
                peer.dismiss();
                peer.call().hangUp(now);
            }
        }
        for (Binding binding : directory().bindings()) {
            if (isBound() && binding.unit() != self.unit()) {
                peers.computeIfAbsent(binding.unit(), _ -> new Peer(binding, ownKeys, peer -> callTo(peer, now)))
                        .rebind(binding, now);
            }
        }
    }

    private Call callTo(Peer peer, long since) {
        return new Call(
                dialer,
                List.of(peer.binding().control()),
                replica,
                replica.shelf(_ -> false),
                (session, hello, now) -> new Granting(self, peer, ownKeys, this::protection, session, hello, now),
                this::settle,
                since);
    }

    private void publish() {
        Map<Long, KeyTable.Station> stations = new HashMap<>();
        for (Binding binding : directory().bindings()) {
            Peer peer = peers.get(binding.unit());
            if (peer != null || binding.unit() == self.unit()) {
                KeyTable.Station station = peer == null
                        ? new KeyTable.Own()
                        : new KeyTable.Remote(
                                ownKeys.route(new Scope.Pair(peer.unit())),
                                peer.held().list());
                binding.devices().forEach(device -> stations.put(device.bits(), station));
            }
        }
        output.keysChanged(new KeyTable(ownKeys.route(Scope.GROUP), new LongMap<>(stations)));
    }

    private List<Alarm> alarms(long now) {
        List<Alarm> alarms = new ArrayList<>();
        if (!isBound()) {
            alarms.add(new Alarm(Alarm.Kind.REVOKED, self.membership().name() + " was revoked or replaced"));
        }
        replica.alarm().ifPresent(alarms::add);
        authority.outage(now).ifPresent(why -> alarms.add(new Alarm(Alarm.Kind.AUTHORITY_UNREACHABLE, why)));
        Set<Long> overdue = ownKeys.overdue(now);
        for (Peer peer : peers.values()) {
            String name = peer.binding().name();
            peer.call()
                    .outage(now)
                    .ifPresent(why -> alarms.add(new Alarm(Alarm.Kind.PEER_UNREACHABLE, name + " at " + why)));
            ownKeys.refusedBy(peer.unit())
                    .ifPresent(algorithm -> alarms.add(
                            new Alarm(Alarm.Kind.ALGORITHM_REFUSED, name + " does not accept " + algorithm)));
            if (overdue.contains(peer.unit())) {
                alarms.add(new Alarm(Alarm.Kind.REKEY_OVERDUE, name + " has not confirmed the next key"));
            }
        }
        return alarms;
    }
}
