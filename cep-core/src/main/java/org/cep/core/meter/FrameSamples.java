package org.cep.core.meter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.QuickHash;
import org.cep.core.table.Lookup;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What one direction has lately dropped, or passed plain because of the stage: a count and one frame for each source,
 * destination, EtherType, stream or IP protocol and lower port, verdict and spared reason. Any thread
 * may read. Each verdict has room of its own, so a flood of one kind cannot hide another.
 */
public final class FrameSamples {
    public static final int MAX_BYTES = 1600;

    /** Long enough for an idle MMS association to show itself. */
    public static final long PLAIN_KEPT_NANOS = 300_000_000_000L;

    public static final long DROPS_KEPT_NANOS = 60_000_000_000L;

    static final int MAX_PLAIN = 1024;
    static final int MAX_PER_REASON = 64;

    private static final int PLAIN = Drop.values().length;
    private static final int SLOTS = 8192;
    private static final int PROBES = 16;

    /** @param unread whether the kernel path has added frames since the last reading */
    private record Entry(FrameSample first, AtomicLong count, AtomicLong lastNanos, AtomicBoolean unread) {}

    private final AtomicReferenceArray<@Nullable Entry> slots = new AtomicReferenceArray<>(SLOTS);
    private final AtomicIntegerArray sizes = new AtomicIntegerArray(PLAIN + 1);
    private final AtomicLongArray unsampled = new AtomicLongArray(PLAIN + 1);
    private final IpHeader dataThreadIp = new IpHeader();

    /**
     * Notes {@code count} frames like this one, if they were dropped, plain or twinned. A repeat allocates nothing.
     *
     * @param sparedReason why an enforcing CEP would have dropped the frame, if only the stage let it by
     */
    public void record(Lookup lookup, Verdict verdict, @Nullable Drop sparedReason, long count, long nowNanos) {
        record(lookup, dataThreadIp, verdict, sparedReason, count, nowNanos, nowNanos);
    }

    /**
     * Likewise, for frames that took the kernel path. They are read once however old they are, since the process may have
     * been dead or hung when they came. Any thread may call.
     */
    public void recordFromKernel(
            Lookup lookup, Verdict verdict, @Nullable Drop sparedReason, long count, long firstNanos, long lastNanos) {
        Entry entry = record(lookup, new IpHeader(), verdict, sparedReason, count, firstNanos, lastNanos);
        if (entry != null) {
            entry.unread.set(true);
        }
    }

    /** Adds to {@link #unsampled}. Any thread may call. */
    public void addUnsampled(Verdict verdict, long count) {
        unsampled.addAndGet(index(verdict), count);
    }

    private @Nullable Entry record(
            Lookup lookup,
            IpHeader ip,
            Verdict verdict,
            @Nullable Drop sparedReason,
            long count,
            long firstNanos,
            long lastNanos) {
        if (verdict != Passed.PLAIN && verdict != Passed.TWINNED && !(verdict instanceof Drop)) {
            return null;
        }
        Frame frame = lookup.frame();
        int protocol = ip.wrap(frame).protocol();
        int port = Math.min(ip.sourcePort(), ip.destinationPort());
        int kind = index(verdict);
        long id = QuickHash.mix(QuickHash.mix(lookup.flow(), frame.source()), frame.etherType());
        id = QuickHash.mix(QuickHash.mix(id, protocol), port);
        id = QuickHash.mix(
                QuickHash.mix(id, verdict == Passed.TWINNED ? PLAIN + 1 : kind),
                sparedReason == null ? PLAIN : index(sparedReason));

        int free = -1;
        for (int probe = 0; probe < PROBES; probe++) {
            int slot = ((int) (id >>> 40) + probe) & (SLOTS - 1);
            Entry known = slots.get(slot);
            if (known != null && known.first.id() == id) {
                known.lastNanos.setOpaque(lastNanos);
                known.count.addAndGet(count);
                return known;
            }
            free = known == null && free < 0 ? slot : free;
        }
        if (free < 0 || sizes.get(kind) >= (kind == PLAIN ? MAX_PLAIN : MAX_PER_REASON)) {
            unsampled.addAndGet(kind, count);
            return null;
        }
        var first = new FrameSample(
                id,
                Bytes.of(Arrays.copyOf(frame.bytes(), Math.min(frame.length(), MAX_BYTES))),
                frame.length(),
                protocol,
                port,
                verdict,
                Optional.ofNullable(sparedReason),
                count,
                firstNanos,
                lastNanos);
        Entry entry = new Entry(first, new AtomicLong(count), new AtomicLong(lastNanos), new AtomicBoolean());
        if (!slots.compareAndSet(free, null, entry)) {
            unsampled.addAndGet(kind, count);
            return null;
        }
        sizes.incrementAndGet(kind);
        return entry;
    }

    /** All that is recent. What has ceased is forgotten here, which makes room. */
    public List<FrameSample> read(long nowNanos) {
        List<FrameSample> recent = new ArrayList<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            Entry entry = slots.get(slot);
            if (entry == null) {
                continue;
            }
            FrameSample first = entry.first;
            long count = entry.count.get();
            long last = entry.lastNanos.get();
            if (entry.unread.getAndSet(false)
                    || nowNanos - last < (first.verdict() instanceof Drop ? DROPS_KEPT_NANOS : PLAIN_KEPT_NANOS)) {
                recent.add(new FrameSample(
                        first.id(),
                        first.bytes(),
                        first.length(),
                        first.protocol(),
                        first.port(),
                        first.verdict(),
                        first.spared(),
                        count,
                        first.firstNanos(),
                        last));
            } else if (slots.compareAndSet(slot, entry, null)) {
                sizes.decrementAndGet(index(first.verdict()));
            }
        }
        return recent;
    }

    /** How many frames with this verdict, which is a drop or {@link Passed#PLAIN}, have found no room. */
    public long unsampled(Verdict verdict) {
        return unsampled.get(index(verdict));
    }

    @SuppressWarnings("EnumOrdinal") // indexes only these private arrays
    private static int index(Verdict verdict) {
        return verdict instanceof Drop drop ? drop.ordinal() : PLAIN;
    }
}
