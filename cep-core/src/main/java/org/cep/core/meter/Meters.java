package org.cep.core.meter;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.table.Lookup;
import org.cep.core.table.StreamRow;
import org.jspecify.annotations.Nullable;

/**
 * Meters the streams of one direction, on its data thread and only after each frame has left. Streams that the policy
 * names for this CEP, or that were sealed, have a table of their own, which no forger can fill at an enforcing CEP.
 */
public final class Meters {
    /** A sealed stream takes up to two: its own, and one for the envelopes with its addresses. */
    private static final int MAX_PROVEN = 2048;

    static final int MAX_UNPROVEN = 256;

    private final MeterTable proven = new MeterTable(MAX_PROVEN);
    private final MeterTable unproven = new MeterTable(MAX_UNPROVEN);
    private final AtomicLong unmetered = new AtomicLong();
    private final Sightings sightings = new Sightings();
    private final Sightings kernelSightings = sightings.forAnotherThread();
    private volatile List<KernelMeter> kernelMeters = List.of();
    private LongConsumer removeFromKernel = _ -> {};

    public void record(Lookup frame, Verdict verdict, long nowNanos) {
        if (verdict != Passed.GIVEN_BACK) {
            sightings.record(frame, verdict, nowNanos);
        }
        if (verdict instanceof Drop reason) {
            drop(frame, reason, nowNanos);
        } else if (frame.frame().isStream()
                && verdict != Passed.HELD
                && verdict != Passed.HOST
                && verdict != Passed.GIVEN_BACK) {
            pass(frame, verdict != Passed.PLAIN && verdict != Passed.BYPASSED, nowNanos);
        }
    }

    /** Takes in the kernel path's meters as they are now. For the thread that observes. */
    public void setFromKernel(List<KernelMeter> meters, long newlyUnmetered, LongConsumer remove) {
        kernelMeters = meters;
        removeFromKernel = remove;
        unmetered.addAndGet(newlyUnmetered);
    }

    /** Takes in a frame whose names the kernel path found foreign or unlearned. For the thread that observes. */
    public void sightFromKernel(Lookup frame, Verdict verdict, long nanos) {
        frame.names().hasUnsettled();
        kernelSightings.record(frame, verdict, nanos);
    }

    /** How many GOOSE and SV frames passed that found no room for a meter. */
    public long unmetered() {
        return unmetered.get();
    }

    private void pass(Lookup lookup, boolean sealed, long nowNanos) {
        Frame frame = lookup.frame();
        Meter meter = meter(lookup, sealed, true);
        if (meter == null) {
            unmetered.incrementAndGet();
            return;
        }
        // Reserved now, so that a flood cannot keep the reason for this stream's loss from being noted.
        if (sealed && !meter.wasSealedBy(frame.source()) && find(StreamTraits.ofEnvelopes(frame)) == null) {
            proven.add(StreamTraits.ofEnvelopes(frame), frame);
        }
        meter.pass(frame.source(), sealed, StreamTraits.lifetimeMillis(frame, lookup.header()), nowNanos);
    }

    private void drop(Lookup lookup, Drop reason, long nowNanos) {
        Frame frame = lookup.frame();
        // Both are the lot of frames that the device has no use for, and would hide the reason that matters.
        boolean routine = reason == Drop.DUPLICATE || reason == Drop.NOT_SUBSCRIBED;
        Meter meter = null;
        if (frame.isStream() && reason != Drop.DUPLICATE) {
            meter = meter(lookup, false, !routine);
        } else if (frame.etherType() == EtherType.ENVELOPE && !routine) {
            long id = StreamTraits.ofEnvelopes(frame);
            meter = find(id);
            meter = meter != null ? meter : unproven.add(id, frame);
        }
        if (meter != null) {
            meter.drop(reason, frame.source(), nowNanos);
        }
    }

    private @Nullable Meter meter(Lookup frame, boolean sealed, boolean mayAdd) {
        long id = StreamTraits.of(frame);
        Meter meter = find(id);
        if (meter != null || !mayAdd) {
            return meter;
        }
        StreamRow row = StreamTraits.row(frame);
        return (sealed || (row != null && (row.subscribed() || row.route() != null)) ? proven : unproven)
                .add(id, frame.frame());
    }

    private @Nullable Meter find(long id) {
        Meter meter = proven.find(id);
        return meter != null ? meter : unproven.find(id);
    }

    Sightings sightings() {
        return sightings;
    }

    List<Meter> all() {
        List<Meter> meters = new ArrayList<>();
        proven.addTo(meters);
        unproven.addTo(meters);
        Map<Long, Meter> byId = new LinkedHashMap<>();
        meters.forEach(meter -> byId.put(meter.id, meter));
        kernelMeters.forEach(kernel -> byId.put(kernel.id(), Meter.joined(byId.get(kernel.id()), kernel)));
        return List.copyOf(byId.values());
    }

    void remove(Meter meter) {
        proven.remove(meter.id);
        unproven.remove(meter.id);
        removeFromKernel.accept(meter.id);
    }
}
