package org.cep.core.frame;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable map whose look-ups allocate nothing, for addresses and other numbers read from frames. */
public final class LongMap<V> {
    private final long[] keys;
    private final List<@Nullable V> values;
    private final int shift;

    public LongMap(Map<Long, V> entries) {
        int size = Integer.highestOneBit(Math.max(1, entries.size())) * 4;
        keys = new long[size];
        values = new ArrayList<>(Collections.<@Nullable V>nCopies(size, null));
        shift = Long.numberOfLeadingZeros(size - 1);
        entries.forEach((key, value) -> {
            int slot = slot(key);
            keys[slot] = key;
            values.set(slot, value);
        });
    }

    public @Nullable V get(long key) {
        return values.get(slot(key));
    }

    public void forEach(BiConsumer<Long, V> action) {
        for (int slot = 0; slot < keys.length; slot++) {
            V value = values.get(slot);
            if (value != null) {
                action.accept(keys[slot], value);
            }
        }
    }

    public Stream<V> values() {
        return values.stream().flatMap(Stream::ofNullable);
    }

    private int slot(long key) {
        int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> shift);
        while (keys[slot] != key && values.get(slot) != null) {
            slot = (slot + 1) & (keys.length - 1);
        }
        return slot;
    }
}
