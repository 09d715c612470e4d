package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;
import org.cep.authority.scl.Contents.Signal;

/** Finds the control blocks that each input comes from. In doubt it subscribes to all that fit, so that no trip is blocked. */
final class Subscriptions {
    private record Member(Signal signal, Block block) {}

    private record Doubt(String subscriber, String text) {}

    private final Contents contents;
    private final Set<BlockName> known;
    private final Map<String, List<Block>> blocksByIed;
    private final Map<BlockName, SortedSet<String>> subscribers = new LinkedHashMap<>();
    private final Map<Doubt, List<Input>> doubts = new LinkedHashMap<>();

    Subscriptions(Contents contents) {
        this.contents = contents;
        known = new HashSet<>(contents.blocks.keySet());
        contents.addresses.forEach(address -> known.add(address.block()));
        blocksByIed = contents.blocks.values().stream()
                .collect(Collectors.groupingBy(block -> block.name().ied()));
        contents.blocks.values().forEach(block -> block.listed().forEach(ied -> add(block.name(), ied)));
        contents.inputs.stream()
                .collect(Collectors.groupingBy(input -> input.source().ied(), LinkedHashMap::new, Collectors.toList()))
                .forEach(this::resolve);
    }

    /** Also of blocks that inputs name, but that the file does not hold. */
    Map<BlockName, SortedSet<String>> subscribers() {
        return subscribers;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        doubts.forEach(
                (doubt, inputs) -> warnings.add("line " + inputs.getFirst().line() + ": " + doubt.subscriber + " takes "
                        + inputs.getFirst().signal()
                        + (inputs.size() == 1 ? "" : " and " + (inputs.size() - 1) + " more") + " from " + doubt.text));
        return warnings;
    }

    private void resolve(String publisher, List<Input> inputs) {
        Map<String, List<Member>> membersByNode = blocksByIed.getOrDefault(publisher, List.of()).stream()
                .flatMap(block -> block.members().stream().map(signal -> new Member(signal, block)))
                .collect(Collectors.groupingBy(member -> member.signal.node()));
        for (Input input : inputs) {
            if (known.contains(input.source())) {
                add(input.source(), input.subscriber());
                continue;
            }
            List<BlockName> found =
                    carriers(input, membersByNode.getOrDefault(input.signal().node(), List.of()));
            found.forEach(block -> add(block, input.subscriber()));
            boolean named = !input.source().name().isEmpty();
            if (named && found.isEmpty()) {
                add(input.source(), input.subscriber());
            }
            if (named || found.size() != 1) {
                doubts.computeIfAbsent(
                                new Doubt(input.subscriber(), doubt(input.source(), found)), _ -> new ArrayList<>())
                        .add(input);
            }
        }
    }

    /** A block's members are next to each other in the list. */
    private static List<BlockName> carriers(Input input, List<Member> members) {
        List<BlockName> found = new ArrayList<>(1);
        for (Member member : members) {
            if ((input.type() == null || input.type() == member.block.type())
                    && member.signal.overlaps(input.signal())
                    && (found.isEmpty() || !found.getLast().equals(member.block.name()))) {
                found.add(member.block.name());
            }
        }
        return found;
    }

    private String doubt(BlockName source, List<BlockName> found) {
        String carriers = found.stream().limit(10).map(BlockName::toString).collect(Collectors.joining(" and "));
        if (!source.name().isEmpty()) {
            return source + ", which the file lacks"
                    + (found.isEmpty() ? "" : "; going by the data set, it subscribes to " + carriers);
        }
        if (found.isEmpty()) {
            return source.ied()
                    + (contents.ieds.contains(source.ied())
                            ? ", which publishes that in no GOOSE or SV data set"
                            : ", which the file lacks");
        }
        return source.ied() + " with no srcCBName, so it subscribes to each block that fits: " + carriers;
    }

    private void add(BlockName block, String subscriber) {
        if (!subscriber.isEmpty() && !subscriber.equals(block.ied())) {
            subscribers.computeIfAbsent(block, _ -> new TreeSet<>()).add(subscriber);
        }
    }
}
