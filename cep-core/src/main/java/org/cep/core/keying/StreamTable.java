package org.cep.core.keying;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.Frame;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The stream policy as the data threads see it, by destination address. */
public final class StreamTable {
    public static final StreamTable EMPTY = new StreamTable(List.of());

    /**
     * One stream.
     *
     * @param listed false for one that has left the policy, and binds no receiver any more
     * @param publisher the unit of the only CEP that may seal it
     * @param stage this CEP's stage for it
     * @param sending how we send it, if it is ours
     */
    public record Entry(
            long id,
            StreamPolicy policy,
            boolean listed,
            OptionalLong publisher,
            boolean subscribed,
            Stage stage,
            boolean admitsPlain,
            @Nullable Sending sending) {}

    /** With no routes yet, the stream goes under the group or pair key. */
    public record Sending(Mode mode, List<KeyTable.Route> routes) {}

    /**
     * The streams of one destination.
     *
     * @param unclaimed stands for a frame that streams of several publishers could be, by its address, but none is by name
     * @param sparesUs whether some envelopes to this destination are not meant for us
     */
    private record Bucket(List<Entry> entries, List<Bytes> references, Entry unclaimed, boolean sparesUs) {}

    private final List<Entry> entries;
    private final LongMap<Bucket> buckets;

    public StreamTable(List<Entry> entries) {
        this.entries = entries;
        Map<Long, List<Entry>> grouped = new HashMap<>();
        entries.forEach(entry -> grouped.computeIfAbsent(
                        entry.policy.address().destination().bits(), _ -> new ArrayList<>())
                .add(entry));
        Map<Long, Bucket> built = new HashMap<>();
        grouped.forEach((destination, sharing) -> built.put(destination, bucket(sharing)));
        buckets = new LongMap<>(built);
    }

    public List<Entry> entries() {
        return entries;
    }

    /** The stream that a relay could take this frame for. The name counts only where the address is shared. */
    public @Nullable Entry find(Frame frame, StreamHeader header) {
        Bucket bucket = frame.isStream() ? buckets.get(frame.destination()) : null;
        if (bucket == null) {
            return null;
        }
        header.wrap(frame);
        Entry found = null;
        boolean contested = false;
        for (int i = 0; i < bucket.entries.size(); i++) {
            Entry entry = bucket.entries.get(i);
            if (entry.policy.address().covers(frame, header) && (entry.listed || found == null || !found.listed)) {
                if (isNamed(frame, header, bucket.references.get(i))) {
                    return entry;
                }
                contested |= found != null
                        && entry.listed
                        && !found.policy.publisher().equals(entry.policy.publisher());
                found = found == null ? entry : found;
            }
        }
        return contested ? bucket.unclaimed : found;
    }

    /** Whether an envelope to this destination may rightly be under a key that we were not given. */
    public boolean sparesUs(long destination) {
        Bucket bucket = buckets.get(destination);
        return bucket != null && bucket.sparesUs;
    }

    private static boolean isNamed(Frame frame, StreamHeader header, Bytes reference) {
        int at = header.nameOffset();
        return at != Frame.ABSENT
                && Arrays.equals(frame.bytes(), at, at + header.nameLength(), reference.array(), 0, reference.length());
    }

    private static Bucket bucket(List<Entry> sharing) {
        List<Entry> sorted = sharing.stream()
                .sorted(Comparator.comparing(entry -> !entry.listed))
                .map(entry -> withInheritedRoutes(entry, sharing))
                .toList();
        Stage stage = sorted.stream().map(Entry::stage).reduce(Stage.ENFORCE, Stage::earlier);
        return new Bucket(
                sorted,
                sorted.stream()
                        .map(entry -> Bytes.of(entry.policy.reference().getBytes(StandardCharsets.UTF_8)))
                        .toList(),
                new Entry(
                        0,
                        sorted.getFirst().policy,
                        true,
                        OptionalLong.empty(),
                        true,
                        stage,
                        sorted.stream().anyMatch(Entry::admitsPlain),
                        null),
                sorted.stream().anyMatch(entry -> !entry.subscribed || entry.policy.pairwise()));
    }

    /** A stream of ours that is new only by name goes on under the key of its address, which is what holders expect. */
    private static Entry withInheritedRoutes(Entry entry, List<Entry> sharing) {
        if (entry.sending == null || !entry.sending.routes.isEmpty()) {
            return entry;
        }
        List<KeyTable.Route> routes = sharing.stream()
                .filter(other -> other.policy.address().equals(entry.policy.address()))
                .flatMap(other -> Stream.ofNullable(other.sending))
                .map(Sending::routes)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
        return new Entry(
                entry.id,
                entry.policy,
                entry.listed,
                entry.publisher,
                entry.subscribed,
                entry.stage,
                entry.admitsPlain,
                new Sending(entry.sending.mode, routes));
    }
}
