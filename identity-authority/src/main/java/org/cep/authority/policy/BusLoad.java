package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.cep.authority.scl.SclStream;
import org.cep.authority.scl.StreamRate;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Directory;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.frame.MacAddress;
import org.cep.core.plan.Audience;
import org.cep.host.cli.Table;

/** What each publisher puts on the bus once its streams are sealed and every subscriber has a CEP. */
public final class BusLoad {
    /** The checksum, the preamble and the gap between frames. */
    private static final int WIRE_BYTES = 24;

    private record Load(int tags, int addedBytes, Optional<StreamRate> rate) {
        double kilobits(int moreBytes) {
            return rate.map(known ->
                            known.framesPerSecond() * (known.frameBytes() + moreBytes + WIRE_BYTES) * Byte.SIZE / 1000)
                    .orElse(0.0);
        }
    }

    private BusLoad() {}

    /** A table, or nothing if there is no policy. The streams of an SCL file give the rates. */
    public static String of(Directory directory, List<SclStream> described) {
        Map<List<Object>, StreamRate> rates = new HashMap<>();
        described.forEach(stream ->
                stream.rate().ifPresent(rate -> rates.put(List.of(stream.address(), stream.reference()), rate)));
        Map<String, List<Load>> byPublisher = new TreeMap<>();
        for (StreamPolicy stream : directory.streams()) {
            int subscribers = subscribingCeps(stream, directory);
            int tags = Audience.sharesTags(stream, subscribers) ? SubscriberTag.GROUPS : subscribers;
            byPublisher
                    .computeIfAbsent(stream.publisher(), _ -> new ArrayList<>())
                    .add(new Load(
                            tags,
                            Envelope.overhead(tags, true) + signatureBytes(stream),
                            Optional.ofNullable(rates.get(List.of(stream.address(), stream.reference())))));
        }
        Table table =
                new Table("PUBLISHER", "STREAMS", "TAGS", "BYTES ADDED", "FRAMES/S", "PLAIN KBIT/S", "SEALED KBIT/S");
        byPublisher.forEach((publisher, loads) -> table.row(
                publisher,
                loads.size(),
                range(loads, Load::tags),
                range(loads, Load::addedBytes),
                sum(loads, load -> load.rate.map(StreamRate::framesPerSecond).orElse(0.0)),
                sum(loads, load -> load.kilobits(0)),
                sum(loads, load -> load.kilobits(load.addedBytes))));
        return table.isEmpty()
                ? ""
                : "Load on the bus"
                        + (rates.isEmpty() ? "" : " (estimated, with GOOSE at rest and " + StreamRate.HERTZ + " Hz)")
                        + ":\n" + table;
    }

    /** One for each stream whose subscribers would be too many for a tag each, and were not before. */
    public static List<String> warnings(Directory before, Directory after) {
        Set<Long> known = before.streams().stream()
                .filter(stream -> sharesTags(stream, before))
                .map(StreamPolicy::id)
                .collect(Collectors.toSet());
        return PolicyText.byName(after.streams().stream()
                        .filter(stream -> sharesTags(stream, after) && !known.contains(stream.id()))
                        .toList())
                .stream()
                .map(stream -> stream.name() + " has " + subscribingCeps(stream, after) + " subscribers, so they share "
                        + SubscriberTag.GROUPS
                        + " tags, and one could forge to those with the same tag"
                        + (subscribingCeps(stream, after) <= SubscriberTag.MAX_PER_FRAME
                                ? "; policy set --pairwise gives each its own"
                                : ""))
                .toList();
    }

    private static boolean sharesTags(StreamPolicy stream, Directory directory) {
        return 2 * stream.subscribers().size() > SubscriberTag.GROUPS
                && Audience.sharesTags(stream, subscribingCeps(stream, directory));
    }

    /** An IED with no CEP yet is taken to get one of its own. */
    private static int subscribingCeps(StreamPolicy stream, Directory directory) {
        long without = stream.subscribers().stream()
                .filter(ied ->
                        !ied.equals(stream.publisher()) && directory.byIed(ied).isEmpty())
                .count();
        int ceps = Audience.of(stream, directory).cepIds().size() + (int) without;
        return MacAddress.isGroup(stream.address().destination().bits()) ? ceps : Math.min(1, ceps);
    }

    private static int signatureBytes(StreamPolicy stream) {
        return stream.algorithm().isEmpty()
                ? 0
                : Algorithms.standard()
                        .frame(stream.algorithm())
                        .filter(algorithm -> algorithm.signature() != null)
                        .map(algorithm -> algorithm.profile().outputLength())
                        .orElse(0);
    }

    private static String range(List<Load> loads, ToIntFunction<Load> value) {
        IntSummaryStatistics all = loads.stream().mapToInt(value).summaryStatistics();
        return all.getMin() + (all.getMax() > all.getMin() ? "-" + all.getMax() : "");
    }

    /** A dash if no stream has a rate, and a plus behind a sum that lacks some. */
    private static String sum(List<Load> loads, ToDoubleFunction<Load> value) {
        long rated = loads.stream().filter(load -> load.rate.isPresent()).count();
        return rated == 0
                ? "-"
                : String.format(
                        Locale.ROOT,
                        "%.1f%s",
                        loads.stream().mapToDouble(value).sum(),
                        rated < loads.size() ? "+" : "");
    }
}
