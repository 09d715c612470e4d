package org.cep.core.meter;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.cep.core.frame.Frame;
import org.jspecify.annotations.Nullable;

/**
 * A bounded set of meters. One data thread adds and looks up, and one other thread removes. A look-up goes past empty
 * slots, so removing is a single store.
 */
final class MeterTable {
    /** No GOOSE or SV frame is longer, and each meter keeps a copy of one. */
    private static final int MAX_SAMPLE = 1600;

    private static final int PROBES = 12;

    private final AtomicReferenceArray<@Nullable Meter> slots;
    private final AtomicInteger size = new AtomicInteger();
    private final int capacity;

    /** The capacity is a power of two. */
    MeterTable(int capacity) {
        this.capacity = capacity;
        slots = new AtomicReferenceArray<>(4 * capacity);
    }

    @Nullable
    Meter find(long id) {
        for (int probe = 0; probe < PROBES; probe++) {
            Meter meter = slots.getPlain(slot(id, probe));
            if (meter != null && meter.id == id) {
                return meter;
            }
        }
        return null;
    }

    /** Returns null if there is no room. This is the only place where metering allocates. */
    @Nullable
    Meter add(long id, Frame first) {
        for (int probe = 0; probe < PROBES && size.get() < capacity && first.length() <= MAX_SAMPLE; probe++) {
            if (slots.get(slot(id, probe)) == null) {
                Meter meter = new Meter(id, new Frame().wrap(first.copy(), first.length()));
                size.incrementAndGet();
                slots.set(slot(id, probe), meter);
                return meter;
            }
        }
        return null;
    }

    void remove(long id) {
        for (int probe = 0; probe < PROBES; probe++) {
            Meter meter = slots.get(slot(id, probe));
            if (meter != null && meter.id == id && slots.compareAndSet(slot(id, probe), meter, null)) {
                size.decrementAndGet();
            }
        }
    }

    void addTo(List<Meter> meters) {
        for (int i = 0; i < slots.length(); i++) {
            Meter meter = slots.get(i);
            if (meter != null) {
                meters.add(meter);
            }
        }
    }

    private int slot(long id, int probe) {
        return ((int) (id >>> 40) + probe) & (slots.length() - 1);
    }
}
