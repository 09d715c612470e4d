package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;
import org.cep.authority.scl.Contents.Signal;

/** Finds the control blocks that an input comes from. In doubt it gives all that fit, so that no trip is blocked. */
final class KnownBlocks {
    private record Node(String ied, String node) {}

    private record Member(Signal signal, Block block) {}

    private final Set<BlockName> names = new HashSet<>();
    private final Map<String, Set<BlockName>> byReference = new HashMap<>();
    private final Map<Node, List<Member>> members = new HashMap<>();

    /** @param others blocks of which only the name is known, from an address or the policy */
    KnownBlocks(Collection<Block> blocks, Stream<BlockName> others) {
        for (Block block : blocks) {
            add(block.name());
            index(block.ldName() + "/" + block.name().name(), block.name());
            for (Signal signal : block.members()) {
                members.computeIfAbsent(new Node(block.name().ied(), signal.node()), _ -> new ArrayList<>())
                        .add(new Member(signal, block));
            }
        }
        others.forEach(this::add);
    }

    boolean has(BlockName name) {
        return names.contains(name);
    }

    List<BlockName> sourcesOf(Input input) {
        if (input.isSupervision()) {
            return List.copyOf(byReference.getOrDefault(key(input.reference()), Set.of()));
        }
        return has(input.source()) ? List.of(input.source()) : carriers(input);
    }

    private void add(BlockName name) {
        names.add(name);
        index(name.ied() + name.ld() + "/" + name.name(), name);
    }

    private void index(String reference, BlockName name) {
        byReference.computeIfAbsent(key(reference), _ -> new LinkedHashSet<>()).add(name);
    }

    /** The logical device and the block. Tools write what lies between as {@code LLN0.}, {@code LLN0$GO$} and more. */
    private static String key(String reference) {
        int device = reference.indexOf('/') + 1;
        int block = Math.max(device, Math.max(reference.lastIndexOf('.'), reference.lastIndexOf('$')) + 1);
        return (reference.substring(0, device) + reference.substring(block)).toLowerCase(Locale.ROOT);
    }

    /** A block's members are next to each other in the list. */
    private List<BlockName> carriers(Input input) {
        List<BlockName> found = new ArrayList<>(1);
        for (Member member : members.getOrDefault(
                new Node(input.source().ied(), input.signal().node()), List.of())) {
            if ((input.type() == null || input.type() == member.block.type())
                    && member.signal.overlaps(input.signal())
                    && (found.isEmpty() || !found.getLast().equals(member.block.name()))) {
                found.add(member.block.name());
            }
        }
        return found;
    }
}
