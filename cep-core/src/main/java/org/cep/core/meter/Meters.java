package org.cep.core.meter;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.StreamHeader;
import org.cep.core.keying.StreamTable;
import org.cep.core.pipeline.Direction;
import org.cep.core.pipeline.Outbound;
import org.cep.core.pipeline.Snapshots;
import org.jspecify.annotations.Nullable;

/**
 * Meters the streams of one direction, on its data thread and only after each frame has left. Streams that the policy
 * names for this CEP, or that were sealed, have a table of their own, which no forger can fill at an enforcing CEP.
 */
public final class Meters {
    /** A sealed stream takes up to two: its own, and one for the envelopes with its addresses. */
    private static final int MAX_PROVEN = 2048;

    static final int MAX_UNPROVEN = 256;

    private final Snapshots snapshots;
    private final MeterTable proven = new MeterTable(MAX_PROVEN);
    private final MeterTable unproven = new MeterTable(MAX_UNPROVEN);
    private final Frame frame = new Frame();
    private final StreamHeader header = new StreamHeader();
    private final AtomicLong unmetered = new AtomicLong();
    private byte[] arriving = new byte[0];
    private boolean deliveredAsIs;
    private long nowNanos;

    public Meters(Snapshots snapshots) {
        this.snapshots = snapshots;
    }

    /** The device's port for the inbound direction, where wrapped and signed frames first show what they are. */
    @SuppressWarnings("ReferenceEquality") // which buffer it is, not what it holds
    public FrameSink before(FrameSink device) {
        return (bytes, length) -> {
            boolean sent = device.send(bytes, length);
            // Only a frame with no envelope leaves in the buffer in which it came.
            boolean asIs = bytes == arriving;
            deliveredAsIs |= asIs;
            if (sent && length >= Frame.HEADER && frame.wrap(bytes, length).isStream()) {
                pass(!asIs);
            }
            return sent;
        };
    }

    /** As {@link Direction#process}. */
    public Verdict process(Direction direction, byte[] bytes, int length, long now) {
        arriving = bytes;
        deliveredAsIs = false;
        nowNanos = now;
        Verdict verdict = direction.process(bytes, length, now);
        // What the kernel forwards never comes to the device's port.
        boolean uncounted = direction instanceof Outbound || (verdict == Passed.BYPASSED && !deliveredAsIs);
        if (length >= Frame.HEADER) {
            if (verdict instanceof Drop reason) {
                frame.wrap(bytes, length);
                drop(reason);
            } else if (uncounted && frame.wrap(bytes, length).isStream()) {
                pass(verdict == Passed.SEALED || verdict == Passed.HELD);
            }
        }
        return verdict;
    }

    /** As {@link Direction#idle}. */
    public void idle(Direction direction, long now) {
        nowNanos = now;
        direction.idle(now);
    }

    /** How many GOOSE and SV frames passed that found no room for a meter. */
    public long unmetered() {
        return unmetered.get();
    }

    private void pass(boolean sealed) {
        Meter meter = meter(sealed, true);
        if (meter == null) {
            unmetered.setRelease(unmetered.getPlain() + 1);
            return;
        }
        // Reserved now, so that a flood cannot keep the reason for this stream's loss from being noted.
        if (sealed && !meter.wasSealedBy(frame.source()) && find(StreamTraits.ofEnvelopes(frame)) == null) {
            proven.add(StreamTraits.ofEnvelopes(frame), frame);
        }
        meter.pass(frame.source(), sealed, StreamTraits.lifetimeMillis(frame, header), nowNanos);
    }

    private void drop(Drop reason) {
        // Both are the lot of frames that the device has no use for, and would hide the reason that matters.
        boolean routine = reason == Drop.DUPLICATE || reason == Drop.NOT_SUBSCRIBED;
        Meter meter = null;
        if (frame.isStream() && reason != Drop.DUPLICATE) {
            meter = meter(false, !routine);
        } else if (frame.etherType() == EtherType.ENVELOPE && !routine) {
            long id = StreamTraits.ofEnvelopes(frame);
            meter = find(id);
            meter = meter != null ? meter : unproven.add(id, frame);
        }
        if (meter != null) {
            meter.drop(reason, frame.source(), nowNanos);
        }
    }

    private @Nullable Meter meter(boolean sealed, boolean mayAdd) {
        StreamTable.Entry entry = StreamTraits.entry(snapshots.keys(), frame, header);
        long id = StreamTraits.of(entry, frame, header);
        Meter meter = find(id);
        if (meter != null || !mayAdd) {
            return meter;
        }
        return (sealed || (entry != null && StreamTraits.concernsUs(entry)) ? proven : unproven).add(id, frame);
    }

    private @Nullable Meter find(long id) {
        Meter meter = proven.find(id);
        return meter != null ? meter : unproven.find(id);
    }

    List<Meter> all() {
        List<Meter> meters = new ArrayList<>();
        proven.addTo(meters);
        unproven.addTo(meters);
        return meters;
    }

    void remove(Meter meter) {
        proven.remove(meter);
        unproven.remove(meter);
    }
}
