package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;

/** Who subscribes to each control block, by one file's inputs and by earlier files' inputs from this file's blocks. */
final class Subscriptions {
    private record Doubt(String subscriber, String text) {}

    private final Contents contents;
    private final KnownBlocks known;
    private final Map<BlockName, SortedSet<String>> subscribers = new LinkedHashMap<>();
    private final Map<Doubt, List<Input>> doubts = new LinkedHashMap<>();

    Subscriptions(Contents contents, KnownBlocks known, Set<Input> declared) {
        this.contents = contents;
        this.known = known;
        contents.inputs.forEach(this::resolve);
        Set<BlockName> inFile = contents.blockNames();
        for (Input input : declared) {
            known.sourcesOf(input).stream().filter(inFile::contains).forEach(block -> add(block, input.subscriber()));
        }
    }

    /** Also of blocks that inputs name, but that the file does not hold. */
    Map<BlockName, SortedSet<String>> subscribers() {
        return subscribers;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        doubts.forEach((doubt, inputs) -> {
            Input first = inputs.getFirst();
            String more = inputs.size() == 1 ? "" : " and " + (inputs.size() - 1) + " more";
            warnings.add("line " + first.line() + ": " + doubt.subscriber
                    + (first.isSupervision() ? " supervises " : " takes " + first.signal() + more + " from ")
                    + doubt.text);
        });
        return warnings;
    }

    private void resolve(Input input) {
        List<BlockName> found = known.sourcesOf(input);
        found.forEach(block -> add(block, input.subscriber()));
        boolean misnamed = !input.source().name().isEmpty() && !known.has(input.source());
        if (misnamed || found.isEmpty() || (found.size() > 1 && !input.isSupervision())) {
            doubts.computeIfAbsent(new Doubt(input.subscriber(), doubt(input, found)), _ -> new ArrayList<>())
                    .add(input);
        }
    }

    private String doubt(Input input, List<BlockName> found) {
        BlockName source = input.source();
        String carriers = found.stream().limit(10).map(BlockName::toString).collect(Collectors.joining(" and "));
        if (input.isSupervision() || !source.name().isEmpty()) {
            return input.origin() + ", which the file lacks"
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
        if (!subscriber.equals(block.ied())) {
            subscribers.computeIfAbsent(block, _ -> new TreeSet<>()).add(subscriber);
        }
    }
}
