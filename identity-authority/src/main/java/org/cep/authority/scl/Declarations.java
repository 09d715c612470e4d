package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;
import org.cep.core.directory.StreamPolicy;

/**
 * The control blocks and inputs of the files imported so far. The authority keeps them, so that a subscriber's file and
 * its publisher's give the same policy in either order.
 */
public final class Declarations {
    public static final Declarations NONE = new Declarations(Map.of(), Set.of(), Set.of());

    /** What the policy does not give one IED, though its inputs ask for it. */
    public record Unmet(SortedSet<String> noStream, SortedSet<String> notSubscribed) {}

    final Map<BlockName, Block> blocks;
    final Set<Input> inputs;

    /** Blocks whose every address is on a subnetwork that was not chosen. */
    final Set<BlockName> elsewhere;

    Declarations(Map<BlockName, Block> blocks, Set<Input> inputs, Set<BlockName> elsewhere) {
        this.blocks = blocks;
        this.inputs = inputs;
        this.elsewhere = elsewhere;
    }

    /** Reads what {@link #toJson} wrote. Nothing stored is {@link #NONE}. */
    public static Declarations parse(String json) {
        return json.isEmpty() ? NONE : DeclarationsJson.read(json);
    }

    public String toJson() {
        return DeclarationsJson.write(this);
    }

    /** By IED. An input from a routed block or another subnetwork is none of this policy's business. */
    public SortedMap<String, Unmet> unmetBy(List<StreamPolicy> policy) {
        Map<BlockName, List<StreamPolicy>> byName = new HashMap<>();
        Map<String, List<StreamPolicy>> byReference = new HashMap<>();
        for (StreamPolicy stream : policy) {
            BlockName.ofStream(stream.name())
                    .ifPresent(name ->
                            byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(stream));
            byReference
                    .computeIfAbsent(stream.publisher() + "/" + stream.reference(), _ -> new ArrayList<>())
                    .add(stream);
        }
        KnownBlocks known = known(policy, Set.of());
        SortedMap<String, Unmet> unmet = new TreeMap<>();
        for (Input input : inputs) {
            List<BlockName> sources = known.sourcesOf(input);
            // The policy may have renamed a stream, or joined two whose frames look the same.
            List<StreamPolicy> streams = (sources.isEmpty() ? Stream.of(input.source()) : sources.stream())
                    .flatMap(name -> byName
                            .getOrDefault(name, byReference.getOrDefault(name.ied() + "/" + reference(name), List.of()))
                            .stream())
                    .toList();
            boolean met = streams.isEmpty()
                    ? sources.stream()
                            .anyMatch(name -> isOffTheBus(name) || name.ied().equals(input.subscriber()))
                    : streams.stream()
                            .anyMatch(stream -> stream.publisher().equals(input.subscriber())
                                    || stream.subscribers().contains(input.subscriber()));
            if (!met) {
                Unmet of = unmet.computeIfAbsent(input.subscriber(), _ -> new Unmet(new TreeSet<>(), new TreeSet<>()));
                if (streams.isEmpty()) {
                    of.noStream.add(
                            sources.isEmpty()
                                    ? input.origin()
                                    : sources.getFirst().toString());
                } else {
                    of.notSubscribed.add(streams.getFirst().name());
                }
            }
        }
        return unmet;
    }

    /**
     * Adds a file's. It may hold only outlines of the IEDs that it is not about, so it takes nothing away, except that a
     * file with a single IED has the last word on that IED's inputs.
     */
    Declarations with(Contents file, Set<String> chosenSubnetworks) {
        Map<BlockName, Block> allBlocks = new LinkedHashMap<>(blocks);
        file.blocks.forEach((name, block) -> allBlocks.merge(
                name, block, (old, _) -> block.members().isEmpty() ? block.withMembers(old.members()) : block));
        Set<Input> allInputs = new LinkedHashSet<>(inputs);
        if (file.ieds.size() == 1) {
            allInputs.removeIf(input -> file.iedsWithInputs.contains(input.subscriber()) && !input.isListed());
        }
        file.inputs.stream()
                .filter(input -> !input.subscriber().equals(Station.TEMPLATE))
                .forEach(input -> allInputs.add(input.kept(allBlocks.containsKey(input.source()))));
        allBlocks.keySet().removeIf(name -> name.ied().equals(Station.TEMPLATE));
        allInputs.removeIf(input -> input.source().ied().equals(Station.TEMPLATE));
        Set<BlockName> away = new LinkedHashSet<>(elsewhere);
        file.addresses.forEach(address -> away.add(address.block()));
        file.addresses.stream()
                .filter(address -> chosenSubnetworks.contains(address.subnetwork()))
                .forEach(address -> away.remove(address.block()));
        return new Declarations(allBlocks, allInputs, away);
    }

    KnownBlocks known(List<StreamPolicy> policy, Collection<BlockName> more) {
        return new KnownBlocks(
                blocks.values(),
                Stream.of(
                                policy.stream()
                                        .map(stream -> BlockName.ofStream(stream.name()))
                                        .flatMap(Optional::stream),
                                elsewhere.stream(),
                                more.stream())
                        .flatMap(names -> names));
    }

    private String reference(BlockName name) {
        Block block = blocks.get(name);
        return block == null ? name.gocbRef() : block.reference();
    }

    private boolean isOffTheBus(BlockName name) {
        Block block = blocks.get(name);
        return elsewhere.contains(name) || (block != null && block.carriage() == Carriage.ROUTED);
    }
}
