package org.cep.core.keying;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.frame.LongMap;

/** The other CEPs on the bus, and what is known of how far each has followed us. */
final class Peers implements Progress {
    private final Map<Long, Peer> byUnit = new LinkedHashMap<>();
    private final Self self;
    private final Replica replica;
    private final OwnKeys ownKeys;

    Peers(Self self, Replica replica, OwnKeys ownKeys) {
        this.self = self;
        this.replica = replica;
        this.ownKeys = ownKeys;
    }

    /** Makes the set match the directory. A CEP that is revoked itself has no peers. */
    void follow(Function<Peer, Call> call, long nowNanos) {
        Directory directory = replica.directory();
        boolean bound = directory.byUnit(self.unit()).isPresent();
        for (Peer peer : List.copyOf(all())) {
            if (!bound || directory.isRevoked(peer.unit())) {
                byUnit.remove(peer.unit());
                peer.dismiss();
                peer.call().hangUp(nowNanos);
            }
        }
        for (Binding binding : directory.bindings()) {
            if (bound && binding.unit() != self.unit()) {
                byUnit.computeIfAbsent(binding.unit(), _ -> new Peer(binding, ownKeys, call))
                        .rebind(binding, nowNanos);
            }
        }
    }

    Collection<Peer> all() {
        return byUnit.values();
    }

    Optional<Peer> find(long unit) {
        return Optional.ofNullable(byUnit.get(unit));
    }

    /** Every device address in the directory, with what the data threads need to know of it. */
    LongMap<KeyTable.Station> stations(LongPredicate admitsPlain) {
        Map<Long, KeyTable.Station> stations = new HashMap<>();
        BiConsumer<Role, KeyTable.Station> place =
                (role, station) -> role.devices().forEach(device -> stations.put(device.bits(), station));
        replica.directory().revocations().forEach(revoked -> place.accept(revoked.role(), new KeyTable.Revoked()));
        replica.directory().byUnit(self.unit()).ifPresent(own -> place.accept(own.role(), new KeyTable.Own()));
        for (Peer peer : all()) {
            KeyTable.Route route = ownKeys.route(new Scope.Pair(peer.unit()));
            place.accept(
                    peer.binding().role(),
                    new KeyTable.Remote(
                            peer.unit(),
                            route,
                            peer.held().inForce(),
                            peer.binding().stage() != Stage.MONITOR,
                            admitsPlain.test(peer.unit())));
        }
        return new LongMap<>(stations);
    }

    @Override
    public boolean inStep(long unit) {
        Peer peer = byUnit.get(unit);
        return peer == null
                || peer.call()
                        .established()
                        .filter(session ->
                                session.theirSerial() == replica.current().serial())
                        .isPresent();
    }

    @Override
    public boolean isKeyed(long unit) {
        return ownKeys.hasHeardFrom(unit);
    }

    @Override
    public boolean holds(long unit, Scope scope) {
        return ownKeys.serves(unit, scope);
    }
}
