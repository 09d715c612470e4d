package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.KernelPath;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.frame.Frame;
import org.cep.core.frame.QuickHash;
import org.cep.core.wire.Words;
import org.jspecify.annotations.Nullable;

/** The data threads' side of the kernel path, as {@code hand_over.h} has the other. None of it allocates. */
public final class HandOver implements KernelPath {
    private static final long PRP_MEMORY_NANOS = 400_000_000;

    /** @param tableChange is held while the two paths have different tables */
    record Program(WorkAreas areas, BpfMap positions, BpfMap prpCopies, Object tableChange) {}

    private final MappedWords shared;
    private final MappedWords fromDevice;
    private final MappedWords fromBus;
    private final @Nullable Program program;

    HandOver(MappedWords shared, @Nullable Program program) {
        this.shared = shared;
        this.program = program;
        fromDevice = Layout.direction(shared, Side.DEVICE);
        fromBus = Layout.direction(shared, Side.BUS);
    }

    /** With no program. It is of the same classes as one with, so code that the warm-up has had compiled stays valid. */
    public static HandOver withoutKernel() {
        return new HandOver(new MappedWords(Arena.ofAuto().allocate(JAVA_LONG, Layout.SHARED_WORDS)), null);
    }

    /** Draws from the kernel path's counter. */
    public FrameSequence sequence(long nowNanos) {
        return new FrameSequence(nowNanos, shared.slice(Layout.COUNTER, 1));
    }

    @Override
    public void finished(Side side, Frame frame) {
        MappedWords direction = side == Side.BUS ? fromBus : fromDevice;
        long addresses = QuickHash.mix(QuickHash.mix(0, frame.source()), frame.destination());
        direction.incrementAlone(Layout.FINISHED + ((int) (addresses >>> 40) & (Layout.PENDING_SLOTS - 1)));
    }

    @Override
    public boolean giveBack(Side side, Frame frame, long waitedNanos) {
        Program kernel = requireNonNull(program);
        int verdict = kernel.areas.run(side, frame.bytes(), frame.length(), waitedNanos, side == Side.DEVICE);
        if (verdict != Layout.FOR_PROCESS) {
            return verdict != 0;
        }
        synchronized (kernel.tableChange) {
            return false;
        }
    }

    /** The kernel leaves a stream's position alone while we have one of its frames, so no lock is needed. */
    @Override
    public boolean advance(PublisherRun run, long flow, long counter, boolean sharedTags, boolean eitherTags) {
        BpfMap positions = requireNonNull(program).positions;
        if ((eitherTags && !precedes(positions.at(run.cepId(), flow ^ (sharedTags ? 0 : 1)), run, counter))
                || !precedes(positions.at(run.cepId(), flow ^ (sharedTags ? 1 : 0)), run, counter)) {
            return false;
        }
        positions.value().set(JAVA_LONG, 0, run.rank());
        positions.value().set(JAVA_LONG, Long.BYTES, counter);
        positions.tryPut();
        return true;
    }

    @Override
    public boolean isFirstPrpCopy(long source, int sequence, boolean sharedTags, long nowNanos) {
        BpfMap copies =
                requireNonNull(program).prpCopies.at((source | (sharedTags ? 1L << 40 : 0)) << Short.SIZE | sequence);
        if (copies.find() && nowNanos - copies.value().get(JAVA_LONG, 0) < PRP_MEMORY_NANOS) {
            return false;
        }
        copies.value().set(JAVA_LONG, 0, nowNanos);
        copies.tryPut();
        return true;
    }

    @Override
    public Words plainCopies() {
        return shared.slice(Layout.PLAIN_COPIES, PLAIN_COPY_WORDS);
    }

    private static boolean precedes(BpfMap positions, PublisherRun run, long counter) {
        if (!positions.find()) {
            return true;
        }
        MemorySegment position = positions.value();
        long rank = position.get(JAVA_LONG, 0);
        return run.rank() > rank || (run.rank() == rank && counter > position.get(JAVA_LONG, Long.BYTES));
    }
}
