package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.host.linux.Libc;

/** Runs a program once by BPF_PROG_TEST_RUN, on an empty packet with a mark. It allocates nothing, and is for one thread. */
final class TestRun {
    // struct bpf_test_run_opts, and behind it a struct __sk_buff as far as the mark, and the packet.
    private static final int OPTIONS_BYTES = 80;
    private static final int DATA = 8;
    private static final int DATA_SIZE = 24;
    private static final int CONTEXT = 32;
    private static final int CONTEXT_SIZE = 48;
    private static final int RESULT = 56;
    private static final int MARK = 8;
    private static final int PACKET = 16;
    private static final int PACKET_BYTES = 64;
    private static final MemorySegment RUN = Libbpf.find("bpf_prog_test_run_opts");

    private final int program;
    private final MemorySegment request = Arena.ofAuto().allocate(OPTIONS_BYTES + PACKET + PACKET_BYTES, Long.BYTES);

    TestRun(int program, int mark) {
        this.program = program;
        request.set(JAVA_LONG, 0, OPTIONS_BYTES);
        request.set(JAVA_LONG, DATA, request.address() + OPTIONS_BYTES + PACKET);
        request.set(JAVA_INT, DATA_SIZE, PACKET_BYTES);
        request.set(JAVA_LONG, CONTEXT, request.address() + OPTIONS_BYTES);
        request.set(JAVA_INT, CONTEXT_SIZE, MARK + Integer.BYTES);
        request.set(JAVA_INT, OPTIONS_BYTES + MARK, mark);
    }

    /** Returns what the program does, or 0 if it could not be run. */
    int run() {
        // The kernel leaves here how much it would have written back, and would then expect room for that.
        request.set(JAVA_INT, DATA_SIZE + Integer.BYTES, 0);
        request.set(JAVA_INT, CONTEXT_SIZE + Integer.BYTES, 0);
        boolean ran = (int) Libc.unchecked(RUN, request, program, request.address(), 0, 0, 0) == 0;
        return ran ? request.get(JAVA_INT, RESULT) : 0;
    }
}
