package org.cep.appliance.kernel;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamName;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.frame.NameCursor;
import org.cep.core.keys.Adopted.Frames;
import org.cep.core.keys.Adopted.RouteName;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.NameRow;
import org.cep.core.table.NameTable;
import org.cep.core.table.Route;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.table.StreamTable;

/** A forwarding table as the rows of {@code layout.h}, in parts that change at different times. */
final class TableRows {
    private static final int TAGS_IN_ROUTE = 7;
    private static final int TAGS_PER_ROW = 12;
    private static final int SLOT_SHIFT = 20;
    private static final int GOOSE_SCOPE = 0x10000;
    private static final int ROUTE_ALGORITHM = 13;
    private static final int ROUTE_TAGS = 20;

    private final Map<RowKey, ByteBuffer> rows = new HashMap<>();

    private TableRows() {}

    /** The sources, and how each peer, stream and other multicast is sent to. */
    static Map<RowKey, ByteBuffer> sourcesAndRoutes(ForwardingTable table, KernelKeys keys) {
        TableRows rows = new TableRows();
        table.sources()
                .forEach((address, source) ->
                        rows.source(address, source, table.names().cepId()));
        rows.route(RouteName.MULTICAST, table.multicast(), keys);
        table.remotes()
                .forEach(remote -> rows.route(new RouteName(Frames.UNICAST, remote.cepId()), remote.unicast(), keys));
        table.rows().forEach(stream -> {
            if (stream.route() != null) {
                rows.route(new RouteName(Frames.STREAM, stream.id()), stream.route(), keys);
            }
        });
        return rows.rows;
    }

    static Map<RowKey, ByteBuffer> slots(List<SealingKey.Subscriber> peers) {
        TableRows rows = new TableRows();
        peers.forEach(peer ->
                rows.add(new RowKey(RowKey.Kind.SLOT, 0, 0, peer.cepId())).putInt(0, peer.slot()));
        return rows.rows;
    }

    /** Each address that streams share gets a scope of its own among the names, above those of GOOSE and SV. */
    static Map<RowKey, ByteBuffer> streams(StreamTable streams, RowKey.Kind kind) {
        TableRows rows = new TableRows();
        int scope = Layout.code(kind) << 24;
        for (StreamTable.Resolved resolved : streams.resolved()) {
            StreamAddress address = resolved.address();
            long destination = address.destination().bits();
            int nameScope = resolved.byName().isEmpty() ? 0 : ++scope;
            rows.stream(new RowKey(kind, address.etherType(), address.appId(), destination), resolved.row(), nameScope);
            resolved.byName().forEach((name, row) -> {
                if (name.length() <= NameCursor.MAX_NAME) {
                    rows.stream(RowKey.named(nameScope, name), row, 0);
                }
            });
            if (kind == RowKey.Kind.STREAM && streams.sparesUs(destination)) {
                rows.add(new RowKey(RowKey.Kind.SPARED_DESTINATION, 0, 0, destination));
            }
        }
        return rows.rows;
    }

    static Map<RowKey, ByteBuffer> names(NameTable names) {
        TableRows rows = new TableRows();
        int number = 0;
        for (NameRow name : names.rows().toList()) {
            long scope = name.name().scope();
            rows.add(RowKey.named(
                            scope == StreamName.GOOSE ? GOOSE_SCOPE : (int) scope,
                            name.name().text()))
                    .putInt(0, ++number)
                    .put(4, (byte) Layout.code(name.stage()))
                    .put(5, flag(name.settled()));
            for (long cepId : name.cepIds()) {
                rows.add(new RowKey(RowKey.Kind.ALLOWED, 0, number, cepId));
            }
        }
        return rows.rows;
    }

    @SuppressWarnings("EnumOrdinal") // a row holds the number that this class wrote
    static RouteName routeName(RowKey key) {
        return new RouteName(Frames.values()[key.small()], key.large());
    }

    /** The id of a route row's key, if the kernel has it. */
    static OptionalInt keyInKernel(ByteBuffer route) {
        return route.get(ROUTE_ALGORITHM) >= Layout.FIRST_ALGORITHM
                ? OptionalInt.of(route.getInt(0))
                : OptionalInt.empty();
    }

    static byte flag(boolean set) {
        return (byte) (set ? 1 : 0);
    }

    private void source(long address, Source source, long ownCepId) {
        Source.Remote remote = source instanceof Source.Remote known ? known : null;
        Source.Partner partner = remote == null ? null : remote.partner();
        int kind = switch (source) {
            case Source.Unbound _ -> 0;
            case Source.Own _ -> 1;
            case Source.Revoked _ -> 2;
            case Source.Remote _ -> 3;
        };
        add(new RowKey(RowKey.Kind.SOURCE, 0, 0, address))
                .putLong(remote == null ? ownCepId : remote.cepId())
                .putLong(partner == null ? 0 : partner.cepId())
                .put((byte) kind)
                .put(flag(source.admits().plain().isAdmitted()))
                .put(flag(source.admits().sharedTags().isAdmitted()))
                .put(flag(partner != null))
                .put(flag(remote != null && remote.behindRedBox()))
                .clear();
    }

    private void stream(RowKey key, StreamRow stream, int nameScope) {
        add(key).putLong(stream.id())
                .putLong(stream.publisher().orElse(0))
                .putInt(nameScope)
                .put(flag(true))
                .put(flag(stream.publisher().isPresent()))
                .put(flag(stream.subscribed()))
                .put(flag(stream.route() != null))
                .put((byte) Layout.code(stream.stage()))
                .put(flag(stream.admits().plain().isAdmitted()))
                .put(flag(stream.admits().sharedTags().isAdmitted()))
                .clear();
    }

    private void route(RouteName name, Route route, KernelKeys keys) {
        int kind = Layout.code(name.frames());
        ByteBuffer row =
                add(new RowKey(RowKey.Kind.ROUTE, kind, 0, name.id())).put(12, (byte) Layout.code(route.mode()));
        Seal seal = route.seal();
        if (seal == null) {
            return;
        }
        KeyRow key = keys.row(seal.key());
        row.putInt(seal.key().id())
                .putInt(key.cipherCell())
                .putInt(key.useCell())
                .position(ROUTE_ALGORITHM)
                .put((byte) key.algorithm())
                .put((byte) seal.tags().size())
                .put(flag(seal.sharedTags()))
                .put(flag(route.showsTrailer()))
                .clear();
        for (int i = 0; seal.key().isInKernel() && i < seal.tags().size(); i++) {
            SubscriberTag tag = seal.tags().get(i);
            int subscriber = tag.slot() << SLOT_SHIFT | keys.tagCell(seal.key(), tag);
            if (i < TAGS_IN_ROUTE) {
                row.putInt(ROUTE_TAGS + i * Integer.BYTES, subscriber);
            } else {
                add(new RowKey(RowKey.Kind.TAGS, kind, i / TAGS_PER_ROW, name.id()))
                        .putInt(i % TAGS_PER_ROW * Integer.BYTES, subscriber);
            }
        }
    }

    private ByteBuffer add(RowKey key) {
        return rows.computeIfAbsent(key, _ -> RowKey.row());
    }
}
