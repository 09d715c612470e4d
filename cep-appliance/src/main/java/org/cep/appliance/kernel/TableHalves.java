package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.cep.core.bypass.DecisionGraph;
import org.cep.core.bypass.Side;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.Frame;
import org.cep.core.table.ForwardingTable;

/** The two halves of the kernel's table. It writes what differs into the half that is not in use, and then changes over. */
final class TableHalves {
    // struct settings
    private static final int HOST_ADDRESS = 8;
    private static final int MAX_DELAY = 16;
    private static final int PORTS = 24;
    private static final int MTUS = 32;
    private static final int FIRST_NODES = 40;
    private static final int FLAGS = 64;
    private static final int PEER_MTU = 70;

    /** Some rows, and what they were made from, so that they are made again only when that changes. */
    private record Part(Object source, Map<RowKey, ByteBuffer> rows) {}

    private static final Part EMPTY = new Part(new Object(), Map.of());
    private static final int PARTS = 6;

    private final MappedWords shared;
    private final BpfMap table;
    private final BpfMap names;
    private final WorkAreas areas;
    private final List<List<Part>> halves = new ArrayList<>(Collections.nCopies(2, Collections.nCopies(PARTS, EMPTY)));

    /** Whether the half in use is an earlier process's, whose rows we do not know. */
    private boolean inherited = true;

    TableHalves(Pins pins, MappedWords shared, WorkAreas areas) {
        this.shared = shared;
        this.areas = areas;
        table = pins.map("table");
        names = pins.map("names");
        clear(1 - inUse());
    }

    int inUse() {
        return (int) shared.get(Layout.HALF) & 1;
    }

    /** When this returns, every frame goes by the new table and rules. */
    void replace(ForwardingTable next, RuleRows rules, KernelKeys keys) {
        int half = 1 - inUse();
        List<Part> last = halves.get(1 - half);
        Seal multicast = next.multicast().seal();
        List<SealingKey.Subscriber> peers = multicast == null ? List.of() : multicast.subscribers();
        List<Part> parts = List.of(
                part(last.get(0), new Object(), () -> TableRows.sourcesAndRoutes(next, keys)),
                part(last.get(1), peers, () -> TableRows.slots(peers)),
                part(last.get(2), next.streams(), () -> TableRows.streams(next.streams(), RowKey.Kind.STREAM)),
                part(last.get(3), next.leaving(), () -> TableRows.streams(next.leaving(), RowKey.Kind.LEAVING_STREAM)),
                part(last.get(4), next.names(), () -> TableRows.names(next.names())),
                part(last.get(5), rules.graph(), rules::rows));
        for (int i = 0; i < PARTS; i++) {
            write(half, halves.get(half).get(i), parts.get(i));
        }
        halves.set(half, parts);
        writeSettings(settings(half), next, rules.graph(), !parts.get(4).rows.isEmpty());
        // A new process keeps what the last one was told, until it is told itself.
        short peerMtu = next.peerMtu() == ForwardingTable.UNKNOWN_MTU
                ? settings(1 - half).get(JAVA_SHORT, PEER_MTU)
                : (short) Math.min(next.peerMtu(), Frame.MAX_LENGTH);
        settings(half).set(JAVA_SHORT, PEER_MTU, peerMtu);
        shared.set(Layout.HALF, half);
        areas.awaitFramesInHand();
        if (inherited) {
            inherited = false;
            clear(1 - half);
        }
    }

    /** Describes a port to both halves. Its index is 0 while there is no such interface. */
    void setPort(Side side, int index, int mtu, long address) {
        for (int half = 0; half < 2; half++) {
            MemorySegment settings = settings(half);
            settings.set(JAVA_INT, MTUS + (long) Layout.code(side) * Integer.BYTES, mtu);
            settings.set(JAVA_INT, PORTS + (long) Layout.code(side) * Integer.BYTES, index);
            if (side == Side.BUS) {
                settings.set(JAVA_LONG, HOST_ADDRESS, address);
            }
        }
    }

    /** The indexes of the interfaces that these maps were last told of. */
    static List<Integer> ports(MappedWords shared) {
        MemorySegment settings =
                shared.slice(Layout.SETTINGS, Layout.SETTINGS_WORDS).memory();
        return List.of(settings.get(JAVA_INT, PORTS), settings.get(JAVA_INT, PORTS + Integer.BYTES));
    }

    private static Part part(Part last, Object source, Supplier<Map<RowKey, ByteBuffer>> rows) {
        return last.source.equals(source) ? last : new Part(source, rows.get());
    }

    private void write(int half, Part before, Part after) {
        if (before.source.equals(after.source)) {
            return;
        }
        before.rows.keySet().stream()
                .filter(key -> !after.rows.containsKey(key))
                .forEach(key -> key.in(mapOf(key), half).remove());
        after.rows.forEach((key, row) -> {
            if (!row.equals(before.rows.get(key))) {
                key.put(mapOf(key), half, row);
            }
        });
    }

    private BpfMap mapOf(RowKey key) {
        return key.kind() == RowKey.Kind.NAME ? names : table;
    }

    private void clear(int half) {
        for (BpfMap map : List.of(table, names)) {
            map.keys().stream()
                    .filter(key -> RowKey.half(key) == half)
                    .forEach(key -> map.at(key).remove());
        }
    }

    private static void writeSettings(
            MemorySegment settings, ForwardingTable table, DecisionGraph rules, boolean hasNames) {
        settings.set(JAVA_LONG, 0, table.names().cepId());
        settings.set(JAVA_LONG, MAX_DELAY, table.maxDelayNanos());
        long at = FIRST_NODES;
        for (Side side : Side.values()) {
            for (DecisionGraph.FrameClass frames : DecisionGraph.FrameClass.values()) {
                settings.set(JAVA_INT, at, rules.start(side, frames));
                at += Integer.BYTES;
            }
        }
        byte[] flags = {
            (byte) Layout.code(table.stage()),
            TableRows.flag(table.unbound().admits().plain().isAdmitted()),
            TableRows.flag(!table.streams().rows().isEmpty()),
            TableRows.flag(!table.leaving().rows().isEmpty()),
            TableRows.flag(hasNames)
        };
        MemorySegment.copy(flags, 0, settings, JAVA_BYTE, FLAGS, flags.length);
    }

    private MemorySegment settings(int half) {
        return shared.slice(Layout.SETTINGS + half * Layout.SETTINGS_WORDS, Layout.SETTINGS_WORDS)
                .memory();
    }
}
