package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.cep.host.linux.Libc;

/** One of the program's maps, for one thread at a time. */
final class BpfMap implements AutoCloseable {
    private static final int INFO_BYTES = 24;
    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int ATTEMPTS = 100;
    private static final long REFILL_NANOS = 100_000;
    private static final MemorySegment LOOKUP = Libbpf.find("bpf_map_lookup_elem");
    private static final MemorySegment UPDATE = Libbpf.find("bpf_map_update_elem");

    private final String name;
    private final int descriptor;
    private final int entries;
    private final MemorySegment key;
    private final MemorySegment value;

    private BpfMap(String name, int descriptor, MemorySegment info) {
        this.name = name;
        this.descriptor = descriptor;
        // struct bpf_map_info: | type | id | key size | value size | entries | flags |
        key = Arena.ofAuto().allocate(info.getAtIndex(JAVA_INT, 2), Long.BYTES);
        value = Arena.ofAuto().allocate(info.getAtIndex(JAVA_INT, 3), Long.BYTES);
        entries = info.getAtIndex(JAVA_INT, 4);
    }

    static BpfMap pinnedAt(Path pin) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor =
                    Libbpf.require("open " + pin, Libbpf.call("bpf_obj_get", arena.allocateFrom(pin.toString())));
            MemorySegment info = arena.allocate(INFO_BYTES, Long.BYTES);
            Libbpf.require(
                    "read " + pin,
                    Libbpf.call("bpf_obj_get_info_by_fd", descriptor, info, arena.allocateFrom(JAVA_INT, INFO_BYTES)));
            return new BpfMap(String.valueOf(pin.getFileName()), descriptor, info);
        }
    }

    /** The key of the next call. */
    MemorySegment key() {
        return key;
    }

    /** What {@link #find} found, or {@link #put} is to store. */
    MemorySegment value() {
        return value;
    }

    int entries() {
        return entries;
    }

    /** Sets a key of two 64-bit numbers. */
    BpfMap at(long first, long second) {
        key.set(JAVA_LONG, 0, first);
        key.set(JAVA_LONG, Long.BYTES, second);
        return this;
    }

    /** Sets a key of one. */
    BpfMap at(long only) {
        key.set(JAVA_LONG, 0, only);
        return this;
    }

    BpfMap at(MemorySegment wholeKey) {
        key.copyFrom(wholeKey);
        return this;
    }

    /** Allocates nothing. */
    boolean find() {
        return (int) Libc.unchecked(LOOKUP, value, descriptor, key.address(), value.address(), 0, 0) == 0;
    }

    /** Returns 0 or an errno, and allocates nothing. */
    int tryPut() {
        return -(int) Libc.unchecked(UPDATE, value, descriptor, key.address(), value.address(), 0, 0);
    }

    /** The kernel takes entries from a small store, which a burst can empty for a moment. */
    void put() {
        int errno = tryPut();
        for (int attempt = 0; errno == Libbpf.ENOMEM && attempt < ATTEMPTS; attempt++) {
            LockSupport.parkNanos(REFILL_NANOS);
            errno = tryPut();
        }
        Libbpf.require("write to the kernel's map " + name, -errno);
    }

    /** Returns whether there was such an entry. */
    boolean remove() {
        return (int) Libbpf.call("bpf_map_delete_elem", descriptor, key) == 0;
    }

    /** Copies of all keys. The program adds entries but removes none, so none comes twice. */
    List<MemorySegment> keys() {
        List<MemorySegment> keys = new ArrayList<>();
        while ((int) Libbpf.call("bpf_map_get_next_key", descriptor, keys.isEmpty() ? MemorySegment.NULL : key, key)
                == 0) {
            keys.add(MemorySegment.ofArray(key.toArray(JAVA_LONG)));
        }
        return keys;
    }

    /** An array's entries as memory, for the rest of this process's life. */
    MemorySegment map() {
        long bytes = value.byteSize() * entries;
        long address = Libc.call("mmap", 0, bytes, PROT_READ_WRITE, MAP_SHARED, descriptor, 0);
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
