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
    private final Map<Long, Peer> byCepId = new LinkedHashMap<>();
    private final LocalCep self;
    private final DirectoryReplica replica;
    private final OwnKeys ownKeys;

    Peers(LocalCep self, DirectoryReplica replica, OwnKeys ownKeys) {
        this.self = self;
        this.replica = replica;
        this.ownKeys = ownKeys;
    }

    /** Makes the set match the directory. A CEP that is revoked itself has no peers. */
    void follow(Function<Peer, RedialingConnection> call, long nowNanos) {
        Directory directory = replica.directory();
        boolean bound = directory.byCepId(self.cepId()).isPresent();
        for (Peer peer : List.copyOf(all())) {
            if (!bound || directory.isRevoked(peer.cepId())) {
                byCepId.remove(peer.cepId());
                peer.dismiss();
                peer.call().hangUp(nowNanos);
            }
        }
        for (Binding binding : directory.bindings()) {
            if (bound && binding.cepId() != self.cepId()) {
                byCepId.computeIfAbsent(binding.cepId(), _ -> new Peer(binding, ownKeys, call))
                        .rebind(binding, nowNanos);
            }
        }
    }

    Collection<Peer> all() {
        return byCepId.values();
    }

    Optional<Peer> find(long cepId) {
        return Optional.ofNullable(byCepId.get(cepId));
    }

    /** Every device address in the directory, with what the data threads need to know of it. */
    LongMap<KeyTable.Station> stations(LongPredicate admitsPlain) {
        Map<Long, KeyTable.Station> stations = new HashMap<>();
        BiConsumer<Role, KeyTable.Station> place =
                (role, station) -> role.devices().forEach(device -> stations.put(device.bits(), station));
        replica.directory().revocations().forEach(revoked -> place.accept(revoked.role(), new KeyTable.Revoked()));
        replica.directory().byCepId(self.cepId()).ifPresent(own -> place.accept(own.role(), new KeyTable.Own()));
        for (Peer peer : all()) {
            KeyTable.Route route = ownKeys.route(new Scope.Pair(peer.cepId()));
            place.accept(
                    peer.binding().role(),
                    new KeyTable.Remote(
                            peer.cepId(),
                            route,
                            peer.held().inForce(),
                            peer.binding().stage() != Stage.MONITOR,
                            admitsPlain.test(peer.cepId())));
        }
        return new LongMap<>(stations);
    }

    @Override
    public boolean inStep(long cepId) {
        Peer peer = byCepId.get(cepId);
        return peer == null
                || peer.call()
                        .established()
                        .filter(session ->
                                session.theirSerial() == replica.current().serial())
                        .isPresent();
    }

    @Override
    public boolean isKeyed(long cepId) {
        return ownKeys.hasHeardFrom(cepId);
    }

    @Override
    public boolean holds(long cepId, Scope scope) {
        return ownKeys.serves(cepId, scope);
    }
}
