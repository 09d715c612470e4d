package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.cep.core.bypass.Side;
import org.cep.host.linux.Libc;

/** The program's work areas: how the process runs it on a frame, and how it knows that no frame still has an old table. */
final class WorkAreas {
    /** One for each side, and one for housekeeping. The processors' follow. */
    static final int OF_THE_PROCESS = 3;

    private static final int HOUSEKEEPING = 2;

    // struct work, in words.
    private static final int TURNS = 0;
    private static final int LENGTH = 1;
    private static final int GIVEN_TIME = 2;
    private static final int WAITED = 3;
    private static final int BYTES = 4;

    // struct bpf_test_run_opts, and behind it a struct __sk_buff as far as the mark, and an empty packet.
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
    private final List<MappedWords> areas = new ArrayList<>();
    private final List<MemorySegment> requests = new ArrayList<>();

    WorkAreas(BpfMap map, int program) {
        this.program = program;
        MappedWords all = new MappedWords(map.map());
        int words = (int) map.value().byteSize() / Long.BYTES;
        for (int area = 0; area < map.entries(); area++) {
            areas.add(all.slice(area * words, words));
        }
        for (int area = 0; area < OF_THE_PROCESS; area++) {
            MemorySegment request = Arena.ofAuto().allocate(OPTIONS_BYTES + PACKET + PACKET_BYTES, Long.BYTES);
            request.set(JAVA_LONG, 0, OPTIONS_BYTES);
            request.set(JAVA_LONG, DATA, request.address() + OPTIONS_BYTES + PACKET);
            request.set(JAVA_INT, DATA_SIZE, PACKET_BYTES);
            request.set(JAVA_LONG, CONTEXT, request.address() + OPTIONS_BYTES);
            request.set(JAVA_INT, OPTIONS_BYTES + MARK, Layout.MARK_GIVEN_BACK + area);
            requests.add(request);
        }
    }

    /** Returns the code of the verdict, or 0 if the program could not be run. For one thread on each side. */
    int run(Side side, byte[] frame, int length, long waitedNanos) {
        MappedWords area = areas.get(Layout.code(side));
        MemorySegment.copy(frame, 0, area.memory(), JAVA_BYTE, (long) BYTES * Long.BYTES, length);
        area.set(LENGTH, length);
        area.set(WAITED, waitedNanos);
        return run(Layout.code(side));
    }

    /** Has the program give up on frames whose pieces are overdue, which it otherwise does at the next piece. */
    void expirePieces() {
        run(HOUSEKEEPING);
    }

    /** Has the program take this for the reading of CLOCK_MONOTONIC, or with 0 read the clock again. */
    void setTime(long nanos) {
        areas.forEach(area -> area.set(GIVEN_TIME, nanos));
    }

    /** Returns once every frame that is in hand now has left. That takes microseconds. */
    void awaitFramesInHand() {
        for (MappedWords area : areas) {
            long turns = area.get(TURNS);
            while (turns % 2 != 0 && area.get(TURNS) == turns) {
                Thread.yield();
            }
        }
    }

    private int run(int area) {
        MemorySegment request = requests.get(area);
        request.set(JAVA_INT, CONTEXT_SIZE, MARK + Integer.BYTES);
        request.set(JAVA_INT, DATA_SIZE + Integer.BYTES, 0);
        request.set(JAVA_INT, CONTEXT_SIZE + Integer.BYTES, 0);
        boolean ran = (int) Libc.unchecked(RUN, request, program, request.address(), 0, 0, 0) == 0;
        return ran ? request.get(JAVA_INT, RESULT) : 0;
    }
}
