package org.cep.simulation;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.Verdict;
import org.jspecify.annotations.Nullable;

/** One frame from a device, and what became of it. */
final class SentFrame {
    /** Its story at one bay. */
    static final class Outcome {
        /** The process that ran there when the frame was sent. */
        @Nullable
        CepProcess receiver;

        /** Whether the device was plugged straight into the bus. */
        boolean bare;

        /** Whether the bus lost it. */
        boolean lost;

        /** Whether it came to a CEP that had gone into the cable meanwhile, and was down. */
        boolean metStoppedCep;

        /** How long the bus held it back. */
        long delay;

        boolean delivered;

        /** A later frame of its stream was delivered before it arrived. */
        boolean overtaken;

        @Nullable
        Verdict verdict;
    }

    final int serial;
    final Flow flow;
    final byte[] bytes;

    /** Null for a device with no CEP. */
    final @Nullable CepProcess origin;

    final long at;

    /** Its CEP's directory then. Another may be adopted within the same nanosecond. */
    final @Nullable Directory directory;

    /** The frame before it of the same flow and process. */
    final @Nullable SentFrame previous;

    /** Null unless it was sealed. */
    @Nullable
    ObservedKey key;

    long left = Clock.NEVER;

    @Nullable
    Verdict verdict;

    private final List<Outcome> fates = new ArrayList<>();

    SentFrame(int serial, Flow flow, byte[] bytes, @Nullable CepProcess origin, long at, List<Bay> bays) {
        this.serial = serial;
        this.flow = flow;
        this.bytes = bytes;
        this.origin = origin;
        this.at = at;
        directory = origin == null ? null : origin.directory.latest();
        previous = origin == null ? null : origin.lastSent.put(flow, this);
        for (Bay bay : bays) {
            fates.add(new Outcome());
            fates.getLast().bare = bay.bare;
            fates.getLast().receiver = bay.bare || bay.cep == null ? null : bay.cep.process;
        }
    }

    Outcome at(Bay bay) {
        return fates.get(bay.index);
    }

    boolean hasLeft() {
        return left != Clock.NEVER;
    }

    @Override
    public String toString() {
        return "frame " + serial + " of " + flow + " from " + (origin == null ? flow.source() : origin) + " at "
                + Clock.show(at);
    }
}
