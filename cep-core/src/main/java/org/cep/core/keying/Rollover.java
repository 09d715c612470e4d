package org.cep.core.keying;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The current and the next key of one scope, and the rule for moving from one to the other. */
final class Rollover {
    /** The switch is forced this many frames before the usage limit: over ten seconds of a full link. */
    private static final long LIMIT_MARGIN = 1 << 20;

    /** What the scope should look like now. {@code accepts} says whether a holder takes an algorithm. */
    record Plan(
            Set<Long> entitled,
            FrameAlgorithm algorithm,
            boolean exclusive,
            Protection protection,
            BiPredicate<Long, String> accepts) {}

    private final Scope scope;
    private final BiFunction<Plan, Long, OwnKey> mint;

    private final Waiting waiting = new Waiting();
    private Plan plan;
    private @Nullable OwnKey current;
    private @Nullable OwnKey next;
    private @Nullable Long leakedNanos;
    private boolean outdated;
    private int switches;

    Rollover(Scope scope, Plan plan, BiFunction<Plan, Long, OwnKey> mint) {
        this.scope = scope;
        this.plan = plan;
        this.mint = mint;
    }

    void replan(Plan newPlan, long nowNanos) {
        plan = newPlan;
        // A holder erases what it is no longer meant to have, and would need it granted again.
        keys().forEach(key -> key.confirmedBy().removeIf(holder -> !isMeantFor(key, holder)));
        if (next != null && isLeaked(next) && leakedNanos != null && next.ageNanos(nowNanos) > Timing.PROMPT_NANOS) {
            // A second revocation. This key answers the first, and a newer one might miss the first's deadline.
            promote();
        } else if (next != null && (isLeaked(next) || !suits(next))) {
            discardNext();
        }
        if (current != null && leakedNanos == null && isLeaked(current)) {
            leakedNanos = nowNanos;
        }
    }

    /** Has the keys made so far replaced, by an ordinary rollover. */
    void outdate() {
        outdated = true;
        discardNext();
    }

    /** Makes or switches to the next key if that is due. Returns whether it did either. */
    boolean advance(long nowNanos) {
        boolean minting = next == null && isDue(nowNanos);
        if (minting) {
            next = mint.apply(plan, nowNanos);
        }
        boolean switching = next != null && maySwitch(next, nowNanos);
        if (switching) {
            promote();
        }
        return minting || switching;
    }

    /** The keys that this peer should hold, older first. */
    Stream<OwnKey> keysFor(long holder) {
        return keys().filter(key -> isMeantFor(key, holder));
    }

    Stream<OwnKey> keys() {
        return Stream.of(current, next).filter(Objects::nonNull).map(Objects::requireNonNull);
    }

    /** Whether this peer can open what is sealed now, or has no need to. */
    boolean serves(long holder) {
        return !plan.entitled.contains(holder)
                || (current != null && current.confirmedBy().contains(holder));
    }

    /** The algorithm that this peer is entitled to but does not accept, if any. */
    Optional<String> refusedBy(long holder) {
        return Optional.of(plan.algorithm.name())
                .filter(name -> plan.entitled.contains(holder) && !plan.accepts.test(holder, name));
    }

    /** The holders whose silence has kept an old key in use for too long. */
    Stream<Long> overdue(long nowNanos) {
        return next != null && next.ageNanos(nowNanos) > Timing.ALARM_NANOS ? awaited(next) : Stream.empty();
    }

    String algorithmPlanned() {
        return plan.algorithm.name();
    }

    KeyTable.Route route() {
        return new KeyTable.Route(scope, current == null ? null : current.sealing(), waiting);
    }

    /** The frames to send with a grant. Once there is a key in use, they are the data thread's to seal. */
    List<Bytes> piggyback() {
        return current == null ? waiting.drain() : List.of();
    }

    /** How many times a key in use was replaced since the last call. */
    int takeSwitches() {
        int taken = switches;
        switches = 0;
        return taken;
    }

    private boolean isDue(long nowNanos) {
        return current == null
                || outdated
                || leakedNanos != null
                || !suits(current)
                || current.ageNanos(nowNanos) >= plan.protection.rekeyAfter().toNanos()
                || current.sealing().used()
                        >= Math.min(
                                plan.protection.rekeyAfterFrames(),
                                current.sealing().algorithm().frameLimit() / 2);
    }

    private boolean maySwitch(OwnKey successor, long nowNanos) {
        if (current == null) {
            // Multicast never waits for a handshake.
            return !(scope instanceof Scope.Pair) || successor.confirmedBy().containsAll(plan.entitled);
        }
        long limit = current.sealing().algorithm().frameLimit();
        return awaited(successor).findAny().isEmpty()
                || (leakedNanos != null && nowNanos - leakedNanos >= Timing.DISCARD_NANOS)
                || current.sealing().used() >= limit - Math.min(LIMIT_MARGIN, limit / 4);
    }

    /** The holders of the current key that a switch would cut off. */
    private Stream<Long> awaited(OwnKey successor) {
        return current == null
                ? Stream.empty()
                : current.grantedTo().stream()
                        .filter(holder -> !successor.confirmedBy().contains(holder)
                                && keysFor(holder).findAny().isPresent());
    }

    private void promote() {
        if (current != null) {
            current.erase();
            switches++;
        }
        current = next;
        next = null;
        leakedNanos = null;
        outdated = false;
    }

    private void discardNext() {
        if (next != null) {
            next.erase();
            next = null;
        }
    }

    private boolean isMeantFor(OwnKey key, long holder) {
        return plan.entitled.contains(holder) && plan.accepts.test(holder, key.algorithm());
    }

    private boolean suits(OwnKey key) {
        return key.algorithm().equals(plan.algorithm.name()) && key.isExclusive() == plan.exclusive;
    }

    private boolean isLeaked(OwnKey key) {
        return !plan.entitled.containsAll(key.grantedTo());
    }
}
