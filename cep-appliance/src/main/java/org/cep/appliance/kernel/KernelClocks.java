package org.cep.appliance.kernel;

import org.cep.core.envelope.ClockOffset;
import org.cep.core.envelope.FrameSequence;
import org.cep.host.linux.KernelClock;

/**
 * The program can read only CLOCK_MONOTONIC, which NTP slews, so the process keeps telling it how that stands to the raw
 * clock. From that it runs two clocks. The one that stamps frames is never slow, and the one that tells their age is never
 * fast; neither is ever set against that, so no fresh frame looks old.
 */
final class KernelClocks {
    // As in forward.bpf.c.
    private static final long ATTENDED_NANOS = 250_000_000;
    private static final long MAX_SLEW = 8;

    private static final int ATTEMPTS = 3;

    /** A {@code struct clock}: CLOCK_MONOTONIC, the raw clock, and the program's two. */
    record Reading(long monotonic, long time, long stamp, long age) {
        Reading at(long laterMonotonic, long laterTime) {
            long since = laterMonotonic - monotonic;
            long really = laterTime - time;
            long doubt = Math.max(0, since - ATTENDED_NANOS) / MAX_SLEW;
            return new Reading(
                    laterMonotonic,
                    laterTime,
                    stamp + Math.max(since + doubt, really),
                    age + Math.min(since - since / ClockOffset.DRIFT - doubt, really - really / ClockOffset.DRIFT));
        }
    }

    private final MappedWords shared;
    private final FrameSequence sequence;
    private Reading last;

    /** Goes on from where an earlier process left the clocks, if one did. */
    KernelClocks(MappedWords shared, FrameSequence sequence) {
        this.shared = shared;
        this.sequence = sequence;
        MappedWords clock = slot(shared.get(Layout.CLOCK_INDEX));
        last = new Reading(clock.get(0), clock.get(1), clock.get(2), clock.get(3));
    }

    Reading last() {
        return last;
    }

    /** Of a few readings, takes the one that was least interrupted. */
    void calibrate() {
        long monotonic = 0;
        long raw = 0;
        long narrowest = Long.MAX_VALUE;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            long before = KernelClock.rawNanos();
            long reading = System.nanoTime();
            long width = KernelClock.rawNanos() - before;
            if (width < narrowest) {
                narrowest = width;
                monotonic = reading;
                raw = before + width / 2;
            }
        }
        calibrate(monotonic, raw);
    }

    void calibrate(long monotonic, long raw) {
        last = last.monotonic == 0 ? new Reading(monotonic, raw, 0, 0) : last.at(monotonic, raw);
        MappedWords clock = slot(shared.get(Layout.CLOCK_INDEX) + 1);
        clock.set(0, last.monotonic);
        clock.set(1, last.time);
        clock.set(2, last.stamp);
        clock.set(3, last.age);
        shared.getAndAdd(Layout.CLOCK_INDEX, 1);
        sequence.stampAs(last.time, last.stamp);
    }

    private MappedWords slot(long index) {
        return shared.slice(Layout.CLOCKS + (int) (index & 1) * Layout.CLOCK_WORDS, Layout.CLOCK_WORDS);
    }
}
