package org.cep.core.table;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.frame.Frame;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** Streams by destination address. */
public final class StreamTable {
    public static final StreamTable EMPTY = new StreamTable(List.of());

    /**
     * The streams of one destination.
     *
     * @param unclaimed stands for a frame that streams of several publishers could be, by its address, but none is by name
     * @param sparesUs whether some envelopes to this destination are not meant for us
     */
    private record Bucket(List<StreamRow> rows, List<Bytes> references, StreamRow unclaimed, boolean sparesUs) {}

    private final List<StreamRow> rows;
    private final LongMap<Bucket> buckets;

    // After a pause every object on the way is a cache miss, and most tables of leaving streams are empty.
    private final boolean empty;

    public StreamTable(List<StreamRow> rows) {
        this.rows = rows;
        empty = rows.isEmpty();
        buckets = new LongMap<>(rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.policy().address().destination().bits(),
                        Collectors.collectingAndThen(Collectors.toList(), StreamTable::bucket))));
    }

    public List<StreamRow> rows() {
        return rows;
    }

    /** Whether an envelope to this destination may rightly be under a key that we were not given. */
    public boolean sparesUs(long destination) {
        Bucket bucket = buckets.get(destination);
        return bucket != null && bucket.sparesUs;
    }

    /** The stream that a relay could take this frame for. The name counts only where the address is shared. */
    @Nullable
    StreamRow find(Frame frame, StreamHeader header) {
        Bucket bucket = empty ? null : buckets.get(frame.destination());
        if (bucket == null) {
            return null;
        }
        StreamRow found = null;
        boolean contested = false;
        for (int i = 0; i < bucket.rows.size(); i++) {
            StreamRow row = bucket.rows.get(i);
            if (row.policy().address().covers(frame, header)) {
                if (isNamed(frame, header, bucket.references.get(i))) {
                    return row;
                }
                contested |= found != null
                        && !found.policy().publisher().equals(row.policy().publisher());
                found = found == null ? row : found;
            }
        }
        return contested ? bucket.unclaimed : found;
    }

    /**
     * What {@link #find} gives for the frames of one address.
     *
     * @param byName for those with these names, if any would get another row
     */
    public record Resolved(StreamAddress address, StreamRow row, Map<Bytes, StreamRow> byName) {}

    /** For exact look-ups: a frame's own APPID decides if it is here, and else the address with any APPID. */
    public List<Resolved> resolved() {
        return rows.stream()
                .map(row -> row.policy().address())
                .distinct()
                .map(this::resolve)
                .toList();
    }

    private Resolved resolve(StreamAddress address) {
        Bucket bucket = Objects.requireNonNull(buckets.get(address.destination().bits()));
        Map<Bytes, StreamRow> byName = new LinkedHashMap<>();
        Set<String> publishers = new HashSet<>();
        for (int i = 0; i < bucket.rows.size(); i++) {
            StreamRow row = bucket.rows.get(i);
            if (row.policy().address().covers(address)) {
                byName.putIfAbsent(bucket.references.get(i), row);
                publishers.add(row.policy().publisher());
            }
        }
        StreamRow unnamed = publishers.size() > 1
                ? bucket.unclaimed
                : byName.values().iterator().next();
        byName.values().removeIf(unnamed::equals);
        return new Resolved(address, unnamed, byName);
    }

    /** A table with these rows, which is this one if they are the same. */
    StreamTable with(List<StreamRow> others) {
        return others.equals(rows) ? this : new StreamTable(others);
    }

    private static boolean isNamed(Frame frame, StreamHeader header, Bytes reference) {
        int at = header.nameOffset();
        return at != Frame.ABSENT
                && Arrays.equals(frame.bytes(), at, at + header.nameLength(), reference.array(), 0, reference.length());
    }

    private static Bucket bucket(List<StreamRow> sharing) {
        Stage stage = sharing.stream().map(StreamRow::stage).reduce(Stage.ENFORCE, Stage::earlier);
        Transition plain = Transition.settled(
                sharing.stream().anyMatch(row -> row.admits().plain().isAdmitted()));
        return new Bucket(
                sharing,
                sharing.stream()
                        .map(row -> Bytes.of(row.policy().reference().getBytes(StandardCharsets.UTF_8)))
                        .toList(),
                new StreamRow(
                        0,
                        sharing.getFirst().policy(),
                        OptionalLong.empty(),
                        true,
                        stage,
                        new Admits(plain, Transition.OFF),
                        null),
                sharing.stream().anyMatch(row -> !row.subscribed()));
    }
}
