package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.core.wire.Text;

/** Our place at tc ingress on one interface. A filter there outlasts the process, and is replaced with no gap. */
record IngressFilter(int interfaceIndex) {
    private static final int HOOK_BYTES = 24;
    private static final int INGRESS = 1;

    // struct bpf_tc_opts: | size (8) | program's descriptor | flags | program's id | handle | priority |
    private static final int OPTIONS_BYTES = 32;
    private static final int DESCRIPTOR = 8;
    private static final int FLAGS = 12;
    private static final int HANDLE = 20;
    private static final int PRIORITY = 24;
    private static final int REPLACE = 1;
    private static final int OURS = 0xCE9;

    void attach(int program, String interfaceName) {
        try (Arena arena = Arena.ofConfined()) {
            String purpose = "attach the kernel program to " + Text.quote(interfaceName);
            int created = (int) Libbpf.call("bpf_tc_hook_create", hook(arena));
            Libbpf.require(purpose, created == -Libbpf.EEXIST ? 0 : created);
            MemorySegment options = options(arena);
            options.set(JAVA_INT, DESCRIPTOR, program);
            options.set(JAVA_INT, FLAGS, REPLACE);
            Libbpf.require(purpose, Libbpf.call("bpf_tc_attach", hook(arena), options));
        }
    }

    /** Anyone may ask. */
    boolean isAttached() {
        try (Arena arena = Arena.ofConfined()) {
            return (int) Libbpf.call("bpf_tc_query", hook(arena), options(arena)) == 0;
        }
    }

    void detach(String interfaceName) {
        try (Arena arena = Arena.ofConfined()) {
            Libbpf.require(
                    "take the kernel program off " + Text.quote(interfaceName),
                    Libbpf.call("bpf_tc_detach", hook(arena), options(arena)));
        }
    }

    private MemorySegment hook(Arena arena) {
        MemorySegment hook = Libbpf.options(arena, HOOK_BYTES);
        hook.set(JAVA_INT, Long.BYTES, interfaceIndex);
        hook.set(JAVA_INT, Long.BYTES + Integer.BYTES, INGRESS);
        return hook;
    }

    private static MemorySegment options(Arena arena) {
        MemorySegment options = Libbpf.options(arena, OPTIONS_BYTES);
        options.set(JAVA_INT, HANDLE, OURS);
        options.set(JAVA_INT, PRIORITY, OURS);
        return options;
    }
}
