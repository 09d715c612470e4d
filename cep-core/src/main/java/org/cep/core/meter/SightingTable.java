package org.cep.core.meter;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A bounded set of sightings. One data thread adds and looks up, and one other thread removes. */
final class SightingTable {
    private static final int PROBES = 16;

    private final AtomicReferenceArray<@Nullable Sighting> slots;

    /** The number of slots is a power of two. */
    SightingTable(int size) {
        slots = new AtomicReferenceArray<>(size);
    }

    /** Notes a repeat. Returns whether the sighting is new instead, and there is room to {@link #add} it. */
    boolean isNew(long id, long nowNanos) {
        boolean room = false;
        for (int probe = 0; probe < PROBES; probe++) {
            Sighting known = slots.get(slot(id, probe));
            if (known != null && known.id == id) {
                known.repeat(nowNanos);
                return false;
            }
            room |= known == null;
        }
        return room;
    }

    void add(Sighting sighting) {
        for (int probe = 0; probe < PROBES; probe++) {
            if (slots.compareAndSet(slot(sighting.id, probe), null, sighting)) {
                return;
            }
        }
    }

    /** Removes the others, and returns those that are still wanted. */
    List<Sighting> retain(Predicate<Sighting> wanted) {
        List<Sighting> kept = new ArrayList<>();
        for (int slot = 0; slot < slots.length(); slot++) {
            Sighting sighting = slots.get(slot);
            if (sighting != null && wanted.test(sighting)) {
                kept.add(sighting);
            } else if (sighting != null) {
                slots.set(slot, null);
            }
        }
        return kept;
    }

    private int slot(long id, int probe) {
        return ((int) (id >>> 40) + probe) & (slots.length() - 1);
    }
}
