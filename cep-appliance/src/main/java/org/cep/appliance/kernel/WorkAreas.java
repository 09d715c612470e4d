package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.cep.core.bypass.Side;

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
    private static final int RULED = 4;
    private static final int BYTES = 512;

    private final List<MappedWords> areas = new ArrayList<>();
    private final List<TestRun> runs = new ArrayList<>();

    WorkAreas(BpfMap map, int program) {

        MappedWords all = new MappedWords(map.map());
        int words = (int) map.value().byteSize() / Long.BYTES;
        for (int area = 0; area < map.entries(); area++) {
            areas.add(all.slice(area * words, words));
        }
        for (int area = 0; area < OF_THE_PROCESS; area++) {
            runs.add(new TestRun(program, Layout.MARK_GIVEN_BACK + area));
        }
    }

    /**
     * Returns the code of the verdict, or 0 if the program could not be run. For one thread on each side.
     *
     * @param ruled whether the rules have already said to protect this frame from the device
     */
    int run(Side side, byte[] frame, int length, long waitedNanos, boolean ruled) {
        MappedWords area = areas.get(Layout.code(side));
        MemorySegment.copy(frame, 0, area.memory(), JAVA_BYTE, (long) BYTES * Long.BYTES, length);
        area.set(LENGTH, length);
        area.set(WAITED, waitedNanos);
        area.set(RULED, ruled ? 1 : 0);
        return runs.get(Layout.code(side)).run();
    }

    /** Has the program give up on frames whose pieces are overdue, which it otherwise does at the next piece. */
    void expirePieces() {
        runs.get(HOUSEKEEPING).run();
    }

    /** Has the program take this for the reading of CLOCK_MONOTONIC, or with 0 read the clock again. */
    void setTime(long nanos) {
        areas.forEach(area -> area.set(GIVEN_TIME, nanos));
    }

    /** Returns once every frame that is in hand now has left. That takes microseconds. */
    @SuppressWarnings("ThreadPriorityCheck") // the wait ends on the counter, whatever the scheduler does
    void awaitFramesInHand() {
        for (MappedWords area : areas) {
            long turns = area.get(TURNS);
            while (turns % 2 != 0 && area.get(TURNS) == turns) {
                Thread.yield();
            }
        }
    }

    long framesFinished() {
        return areas.stream().mapToLong(area -> area.get(TURNS) / 2).sum();
    }
}
