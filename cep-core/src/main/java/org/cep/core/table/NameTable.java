package org.cep.core.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.QuickHash;
import org.cep.core.plan.Plan;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The exact-match map from a stream's name to who may send it. A look-up allocates nothing, and compares the bytes. */
public final class NameTable {
    public static final NameTable EMPTY = new NameTable(Directory.empty("none"), 0, List.of());

    private final Directory directory;
    private final long cepId;
    private final boolean empty;
    private final long[] hashes;
    private final @Nullable NameRow[] rows;

    /** @param cepId this CEP's own */
    public NameTable(Directory directory, long cepId, List<NameRow> all) {
        this.directory = directory;
        this.cepId = cepId;
        empty = all.isEmpty();
        hashes = new long[Integer.highestOneBit(Math.max(1, all.size())) * 4];
        rows = new NameRow[hashes.length];
        for (NameRow row : all) {
            Bytes text = row.name().text();
            long hash = QuickHash.of(row.name().scope(), text.array(), 0, text.length());
            int slot = first(hash);
            while (rows[slot] != null) {
                slot = next(slot);
            }
            hashes[slot] = hash;
            rows[slot] = row;
        }
    }

    /** The directory that it was made from, by which a status names the CEPs. */
    public Directory directory() {
        return directory;
    }

    public long cepId() {
        return cepId;
    }

    /** This CEP's own. */
    public Lan lan() {
        return directory.lanOf(cepId);
    }

    boolean isEmpty() {
        return empty;
    }

    public Stream<NameRow> rows() {
        return Arrays.stream(rows).filter(Objects::nonNull);
    }

    public @Nullable NameRow find(StreamName name) {
        return find(name.scope(), name.text().array(), 0, name.text().length());
    }

    /** Finds the {@link StreamName} with this scope and these bytes. */
    public @Nullable NameRow find(long scope, byte[] bytes, int from, int to) {
        long hash = QuickHash.of(scope, bytes, from, to);
        for (int slot = first(hash); ; slot = next(slot)) {
            NameRow row = rows[slot];
            if (row == null
                    || (hashes[slot] == hash
                            && row.name().scope() == scope
                            && Arrays.equals(
                                    bytes,
                                    from,
                                    to,
                                    row.name().text().array(),
                                    0,
                                    row.name().text().length()))) {
                return row;
            }
        }
    }

    /** The table for this plan, which is this one while the directory is the same. */
    NameTable following(Plan plan) {
        if (plan.directory().equals(directory)) {
            return this;
        }
        List<NameRow> all = new ArrayList<>();
        StreamPublishers.of(plan.directory())
                .forEach((name, entry) -> all.add(new NameRow(
                        name,
                        entry.ceps().stream().map(Binding::cepId).toList(),
                        entry.words(),
                        plan.stage().earlier(entry.ceiling()),
                        entry.settled())));
        return new NameTable(plan.directory(), plan.cepId(), all);
    }

    private int first(long hash) {
        return (int) (hash >>> Integer.SIZE) & (rows.length - 1);
    }

    private int next(int slot) {
        return (slot + 1) & (rows.length - 1);
    }
}
