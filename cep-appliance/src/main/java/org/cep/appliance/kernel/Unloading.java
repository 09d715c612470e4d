package org.cep.appliance.kernel;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.cep.appliance.port.Adapter;
import org.cep.appliance.port.PortSettings;
import org.cep.host.linux.Libc;

/** Takes a CEP's program off its ports, and erases its keys. */
public final class Unloading {
    /** Longer than any frame is in hand. The maps may be of a layout that we cannot ask. */
    private static final long LAST_FRAME_NANOS = 20_000_000;

    private Unloading() {}

    /** Whether a program is on both ports. Anyone may ask. */
    public static boolean isForwarding(PortSettings ports) {
        return Libbpf.isInstalled() && attached(ports).size() == 2;
    }

    /** The caller must hold the state's lock. Returns whether there was anything to remove. */
    public static boolean unload(Path state, PortSettings ports) {
        return Libbpf.isInstalled() && unload(Pins.of(state), attached(ports));
    }

    /** The same, for only the ports that the maps name. */
    public static boolean unload(Path state) {
        return Libbpf.isInstalled() && unload(Pins.of(state), List.of());
    }

    private static boolean unload(Pins pins, List<Adapter> configured) {
        Set<Adapter> adapters = new LinkedHashSet<>(configured);
        // The file may name other ports by now.
        header(pins).filter(shared -> shared.get(Layout.LAYOUT) == Layout.VERSION).stream()
                .flatMap(shared -> TableHalves.ports(shared).stream())
                .flatMap(index -> Adapter.find(index).stream())
                .filter(adapter -> new IngressFilter(adapter.index()).isAttached())
                .forEach(adapters::add);
        for (Adapter adapter : adapters) {
            new IngressFilter(adapter.index()).detach(adapter.name());
            adapter.setPromiscuous(false);
        }
        if (!pins.has("")) {
            return !adapters.isEmpty();
        }
        LockSupport.parkNanos(LAST_FRAME_NANOS);
        for (String name : List.of(Pins.CELLS, Pins.WORK_AREAS)) {
            if (pins.has(name)) {
                try (BpfMap map = pins.map(name)) {
                    MemorySegment memory = map.map().fill((byte) 0);
                    Libc.call("munmap", memory, memory.byteSize());
                }
            }
        }
        pins.remove();
        return true;
    }

    /** A copy of the structure whose first words say whose the maps are, in every layout. */
    static Optional<MappedWords> header(Pins pins) {
        if (!pins.has(Pins.SHARED)) {
            return Optional.empty();
        }
        try (BpfMap map = pins.map(Pins.SHARED)) {
            return map.find() ? Optional.of(new MappedWords(map.value())) : Optional.empty();
        }
    }

    private static List<Adapter> attached(PortSettings ports) {
        return Stream.of(ports.device(), ports.bus())
                .flatMap(name -> Adapter.find(name).stream())
                .filter(adapter -> new IngressFilter(adapter.index()).isAttached())
                .toList();
    }
}
