package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.cep.authority.registry.Proposal;
import org.cep.authority.scl.Declarations;
import org.cep.authority.store.Database;
import org.cep.authority.store.DeclarationsTable;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/**
 * Where a policy may be incomplete: each stream with no subscriber, and each input that the policy does not serve. A CEP
 * cannot see what its device listens to, so enforcing such a policy would take a stream away in silence.
 */
public final class PolicyGaps {
    private PolicyGaps() {}

    /**
     * The warnings for a change. One that moves a CEP or a stream to {@code enforce} gets every gap of the bus; one that
     * only adds to a policy that is enforced gets the streams that it leaves with no subscriber.
     */
    public static List<String> of(Database database, Proposal proposal) {
        Directory before = proposal.before();
        Directory after = proposal.after();
        Set<String> enforcing = enforcing(after);
        Set<String> heldBack = names(before, stream -> stream.stage() != Stage.ENFORCE);
        if (enforcing.isEmpty()) {
            return List.of();
        }
        if (!enforcing(before).containsAll(enforcing)
                || names(after, stream -> stream.stage() == Stage.ENFORCE).stream()
                        .anyMatch(heldBack::contains)) {
            return of(database, after, _ -> true);
        }
        Set<String> known = names(before, _ -> true);
        return unsubscribed(after, stream -> !known.contains(stream.name()));
    }

    /** The streams with no subscriber, and the inputs of the chosen IEDs. */
    static List<String> of(Database database, Directory directory, Predicate<String> ieds) {
        List<String> gaps = new ArrayList<>(unsubscribed(directory, _ -> true));
        Declarations.parse(new DeclarationsTable(database).json(directory.bus()))
                .unmetBy(directory.streams())
                .forEach((ied, unmet) -> {
                    if (ieds.test(ied)) {
                        unmet.noStream()
                                .forEach(
                                        source -> gaps.add(
                                                ied + " has an input from " + source
                                                        + ", which matches no stream of the policy; if that is sent on this bus, import its publisher's file"));
                        unmet.notSubscribed()
                                .forEach(stream -> gaps.add(ied + " has an input from " + stream
                                        + ", but is not among its subscribers; add it with policy apply"));
                    }
                });
        return gaps;
    }

    private static List<String> unsubscribed(Directory directory, Predicate<StreamPolicy> wanted) {
        return PolicyText.byName(directory.streams()).stream()
                .filter(wanted.and(stream ->
                        stream.stage() == Stage.ENFORCE && stream.subscribers().isEmpty()))
                .map(
                        stream -> stream.name()
                                + " has no subscriber, so no enforcing CEP delivers it; if a relay uses it, import that relay's file")
                .toList();
    }

    private static Set<String> enforcing(Directory directory) {
        return directory.bindings().stream()
                .filter(binding -> binding.stage() == Stage.ENFORCE)
                .map(Binding::name)
                .collect(Collectors.toSet());
    }

    private static Set<String> names(Directory directory, Predicate<StreamPolicy> wanted) {
        return directory.streams().stream()
                .filter(wanted)
                .map(StreamPolicy::name)
                .collect(Collectors.toSet());
    }
}
