package org.cep.simulation;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long control traffic takes between hosts, and the record of when it was interfered with. */
final class Paths {
    /** How long keys may take between two CEPs that are connected. */
    static final long KEYING = SECOND;

    /** The longest back-off, and then the time that keys may take. */
    static final long RECOVERY = 2 * SECOND + KEYING;

    /** With no {@code other}, it is between one host and every other. */
    private record Trouble(Host one, @Nullable Host other, long from, long until, boolean cut) {
        boolean joins(Host a, Host b) {
            return (one.equals(a) && (other == null || other.equals(b)))
                    || (one.equals(b) && (other == null || other.equals(a)));
        }
    }

    private record Slowness(Host host, long from, long until, long extra, boolean creeps) {
        long at(long now) {
            return creeps ? (long) ((double) extra * (now - from) / (until - from)) : extra;
        }
    }

    private final Clock clock;
    private final SeededRandom random;
    private final long latency;
    private final List<Trouble> troubles = new ArrayList<>();
    private final List<Slowness> slownesses = new ArrayList<>();

    Paths(Clock clock, SeededRandom random) {
        this.clock = clock;
        this.random = random;
        latency = random.spread(200 * MICRO, 15 * MILLI);
    }

    /** When a segment that is sent now arrives. TCP retransmits, so a partition holds it back rather than loses it. */
    long arrival(Host from, Host to) {
        long leaves = clock.now();
        for (Trouble trouble : troubles) {
            if (trouble.cut && trouble.one.equals(from) && trouble.other.equals(to)) {
                leaves = Math.max(leaves, trouble.until);
            }
        }
        for (Slowness slow : slownesses) {
            if (slow.host.equals(from) && clock.now() < slow.until) {
                leaves = Math.max(leaves, Math.min(slow.until, clock.now() + slow.at(clock.now())));
            }
        }
        return leaves + random.between(latency / 4, latency);
    }

    /** Blocks one direction. */
    void cut(Host from, Host to, long duration) {
        troubles.add(new Trouble(from, to, clock.now(), clock.now() + duration, true));
    }

    void slow(Host host, long duration, long extra, boolean creeps) {
        slownesses.add(new Slowness(host, clock.now(), clock.now() + duration, extra, creeps));
        disturbed(host, null, duration);
    }

    void disturbed(Host one, @Nullable Host other, long duration) {
        troubles.add(new Trouble(one, other, clock.now(), clock.now() + duration, false));
    }

    /** Like {@link #disturbed}, but running the result ends it early. */
    Runnable disturbedAtMost(Host one, Host other, long duration) {
        int index = troubles.size();
        disturbed(one, other, duration);
        Trouble open = troubles.get(index);
        return () -> troubles.set(index, new Trouble(one, other, open.from, Math.min(open.until, clock.now()), false));
    }

    /** Whatever either knew before the time returned, the two have had the chance to act on by {@code time}. */
    long lastInTouch(Host a, Host b, long time) {
        long end = time;
        for (Trouble trouble : troubles.reversed()) {
            if (trouble.from <= end && trouble.until >= end - RECOVERY && trouble.joins(a, b)) {
                end = trouble.from - 1;
            }
        }
        return end - KEYING;
    }

    /** The longest round trip on a path that nobody disturbs. */
    long roundTrip() {
        return 2 * latency;
    }

    boolean wasQuietFor(long duration) {
        return troubles.stream().allMatch(trouble -> trouble.until < clock.now() - duration);
    }

    boolean wasTroubled(Host a, Host b, long from, long until) {
        for (Trouble trouble : troubles) {
            if (trouble.from <= until && trouble.until >= from && trouble.joins(a, b)) {
                return true;
            }
        }
        return false;
    }

    /** When the oldest partition that still stands between the two began. */
    long cutSince(Host a, Host b) {
        long since = NEVER;
        for (Trouble trouble : troubles) {
            if (trouble.cut && trouble.until > clock.now() && trouble.joins(a, b)) {
                since = Math.min(since, trouble.from);
            }
        }
        return since;
    }

    /** Whether both have run, with nothing between them, for this long. */
    boolean inTouch(ProcessRun a, ProcessRun b, long duration) {
        long since = clock.now() - duration;
        return a.isAlive()
                && b.isAlive()
                && Math.max(a.started, b.started) <= since
                && !wasTroubled(a.host, b.host, since, clock.now());
    }
}
