package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.scl.SclStream;
import org.cep.authority.scl.Station;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Text;

/**
 * The policy after an import. A stream that is already there keeps its stage, pairwise and algorithm.
 *
 * @param described the IEDs of which the file tells what they subscribe to
 */
public record SclPolicy(List<StreamPolicy> streams, Set<String> described, List<String> warnings) {
    /** Unless the file describes the {@code whole} bus, it removes no subscriber, and no stream that has one. */
    public static SclPolicy of(Station station, List<StreamPolicy> current, boolean whole) {
        List<String> warnings = new ArrayList<>(station.warnings());
        EarlierStreams earlierStreams = new EarlierStreams(current);
        Map<String, StreamPolicy> next = new LinkedHashMap<>();
        if (!whole) {
            for (StreamPolicy stream : current) {
                String block = Station.blockOf(stream);
                StreamPolicy kept = with(stream, station.subscribers().getOrDefault(block, List.of()));
                if (!station.unsent().contains(block)) {
                    next.put(stream.name(), kept);
                } else if (!kept.subscribers().isEmpty()) {
                    next.put(stream.name(), kept);
                    warnings.add(
                            stream.name()
                                    + " sends nothing on the bus by this file, but has subscribers and stays in the policy; only an SCD file or policy apply removes it");
                }
            }
        }
        List<StreamPolicy> imported = named(station, warnings);
        Set<String> names = imported.stream().map(StreamPolicy::name).collect(Collectors.toSet());
        for (StreamPolicy fresh : imported) {
            Optional<StreamPolicy> old = earlierStreams.of(fresh);
            if (old.isPresent() && !whole) {
                if (!names.contains(old.get().name()) && old.get().publisher().equals(fresh.publisher())) {
                    next.remove(old.get().name());
                }
                old.get().subscribers().stream()
                        .filter(ied -> station.iedsWithInputs().contains(ied)
                                && !fresh.subscribers().contains(ied))
                        .forEach(
                                ied -> warnings.add(
                                        ied + " does not take " + fresh.name()
                                                + " in this file, but stays a subscriber; only an SCD file or policy apply removes one"));
            }
            next.put(fresh.name(), old.map(kept -> inherit(fresh, kept, whole)).orElse(fresh));
        }
        return new SclPolicy(
                distinguishable(next.values(), warnings),
                whole ? station.ieds() : station.iedsWithInputs(),
                warnings.stream().map(Text::printable).toList());
    }

    /** A block with several addresses, as on two subnetworks, is a stream for each. */
    private static List<StreamPolicy> named(Station station, List<String> warnings) {
        Map<String, Set<StreamAddress>> addresses = new HashMap<>();
        List<StreamPolicy> streams = new ArrayList<>();
        for (SclStream stream : station.streams()) {
            Set<StreamAddress> seen = addresses.computeIfAbsent(stream.name(), _ -> new HashSet<>());
            if (stream.ied().equals(Station.TEMPLATE)) {
                warnings.add(stream.name()
                        + " belongs to a template, so it stays out of the policy; name the real IED with --template");
            } else if (seen.add(stream.address())) {
                String name = stream.name() + (seen.size() == 1 ? "" : "#" + seen.size());
                streams.add(new StreamPolicy(
                        Text.printable(name),
                        stream.address(),
                        stream.reference(),
                        stream.ied(),
                        stream.subscribers(),
                        Stage.ENFORCE,
                        false,
                        ""));
            }
        }
        return streams;
    }

    private static StreamPolicy inherit(StreamPolicy fresh, StreamPolicy old, boolean whole) {
        String reference = fresh.reference().isEmpty() ? old.reference() : fresh.reference();
        StreamPolicy stream = new StreamPolicy(
                fresh.name(),
                fresh.address(),
                reference,
                fresh.publisher(),
                fresh.subscribers(),
                old.stage(),
                old.pairwise(),
                old.algorithm());
        return whole ? stream : with(stream, old.subscribers());
    }

    /** Guessing between streams whose frames look the same could block a trip, so they are joined or left out. */
    private static List<StreamPolicy> distinguishable(Collection<StreamPolicy> streams, List<String> warnings) {
        List<StreamPolicy> kept = new ArrayList<>();
        for (List<StreamPolicy> sharing : EarlierStreams.byAddress(streams)) {
            String names =
                    PolicyText.some(sharing.stream().map(StreamPolicy::name).toList());
            if (EarlierStreams.canBeToldApart(sharing)) {
                kept.addAll(sharing);
            } else if (sharing.stream().map(StreamPolicy::publisher).distinct().count() == 1) {
                warnings.add("the frames of " + names
                        + " cannot be told apart, so they are one stream with all of their subscribers");
                kept.add(with(
                        sharing.getFirst(),
                        sharing.stream()
                                .flatMap(stream -> stream.subscribers().stream())
                                .toList()));
            } else {
                warnings.add("the frames of " + names
                        + " cannot be told apart, so they stay out of the policy; give each its own APPID");
            }
        }
        return kept;
    }

    private static StreamPolicy with(StreamPolicy stream, List<String> moreSubscribers) {
        List<String> subscribers = Stream.concat(stream.subscribers().stream(), moreSubscribers.stream())
                .filter(ied -> !ied.equals(stream.publisher()))
                .toList();
        return new StreamPolicy(
                stream.name(),
                stream.address(),
                stream.reference(),
                stream.publisher(),
                subscribers,
                stream.stage(),
                stream.pairwise(),
                stream.algorithm());
    }
}
