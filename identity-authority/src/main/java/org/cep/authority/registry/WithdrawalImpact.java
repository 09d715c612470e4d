package org.cep.authority.registry;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Suite;

/** Works out who would be left with nothing to use, if only some algorithms were allowed. */
public final class WithdrawalImpact {
    private static final int MAX_NAMED = 3;

    private WithdrawalImpact() {}

    /** In words, one for each CEP or stream and cause, leaving out what is so already. */
    public static List<String> by(Directory directory, Suite allowed, Algorithms table) {
        return added(under(directory, directory.allowed(table)), under(directory, allowed));
    }

    /** Likewise for a change in what the CEPs choose and accept. */
    public static List<String> between(Directory before, Directory after, Algorithms table) {
        return added(under(before, before.allowed(table)), under(after, after.allowed(table)));
    }

    private static List<String> added(List<String> before, List<String> after) {
        Set<String> already = Set.copyOf(before);
        return after.stream().filter(line -> !already.contains(line)).toList();
    }

    private static List<String> under(Directory directory, Suite allowed) {
        // A station's CEPs have few different files, so this spares comparing every pair.
        Map<Suite, List<Binding>> byAccepts = directory.bindings().stream()
                .filter(binding -> !binding.abilities().accepts().equals(Suite.EMPTY))
                .collect(Collectors.groupingBy(
                        binding -> binding.abilities().accepts(), LinkedHashMap::new, Collectors.toList()));
        List<String> lines = new ArrayList<>();
        for (Binding cep : directory.bindings()) {
            for (Suite.Kind kind : Suite.Kind.values()) {
                List<String> choices = cep.abilities().choices().get(kind);
                List<String> left = usable(cep, kind, allowed);
                if (left.isEmpty() && !choices.isEmpty()) {
                    lines.add(cep.name() + " has no other choice in protection." + kind + " than "
                            + String.join(", ", choices));
                } else if (!left.isEmpty()) {
                    List<String> refusing = byAccepts.entrySet().stream()
                            .filter(group -> Collections.disjoint(group.getKey().get(kind), left))
                            .flatMap(group -> group.getValue().stream())
                            .filter(peer -> peer.cepId() != cep.cepId())
                            .map(Binding::name)
                            .limit(MAX_NAMED + 1)
                            .toList();
                    if (!refusing.isEmpty()) {
                        lines.add(cep.name() + " would move to " + String.join(" or ", left)
                                + ", which protection.accept excludes at " + listed(refusing));
                    }
                }
            }
        }
        directory.streams().stream()
                .filter(stream ->
                        !stream.algorithm().isEmpty() && !allowed.frames().contains(stream.algorithm()))
                .forEach(stream -> lines.add("the policy sets " + stream.name() + " to " + stream.algorithm()));
        return lines;
    }

    /** A CEP has one identity key, which it keeps if it may; the other algorithms are agreed with each peer. */
    private static List<String> usable(Binding cep, Suite.Kind kind, Suite allowed) {
        List<String> left = cep.abilities().choices().within(allowed).get(kind);
        if (kind != Suite.Kind.IDENTITY || left.isEmpty()) {
            return left;
        }
        return List.of(
                left.contains(cep.identity().algorithm()) ? cep.identity().algorithm() : left.getFirst());
    }

    private static String listed(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MAX_NAMED, names.size())))
                + (names.size() > MAX_NAMED ? " and others" : "");
    }
}
