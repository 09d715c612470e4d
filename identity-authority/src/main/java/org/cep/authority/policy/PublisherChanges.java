package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.authority.registry.Proposal;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/** What a change does to who may send each learned stream. */
record PublisherChanges(List<String> changes, List<String> warnings, List<String> losses) {
    static PublisherChanges of(Proposal proposal) {
        PublisherChanges result = new PublisherChanges(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Map<StreamName, StreamPublishers.Entry> before = StreamPublishers.of(proposal.before());
        Map<StreamName, StreamPublishers.Entry> after = StreamPublishers.of(proposal.after());
        Map<StreamName, LearnedStream> gone = new LinkedHashMap<>();
        proposal.before().learned().forEach(stream -> gone.put(stream.name(), stream));
        for (LearnedStream stream : proposal.after().learned()) {
            boolean isNew = gone.remove(stream.name()) == null;
            result.compare(stream.name(), isNew, before.get(stream.name()), after.get(stream.name()));
            result.checkDevice(stream, proposal);
        }
        gone.values()
                .forEach(stream -> result.changes.add("- learned stream " + stream.name() + ": CEP " + stream.cep()));
        after.forEach((name, entry) -> {
            if (entry.policy().stream().map(StreamPolicy::publisher).distinct().count() > 1
                    && !entry.equals(before.get(name))) {
                result.warnings.add("the publishers of "
                        + PolicyText.some(entry.policy().stream()
                                .map(StreamPolicy::name)
                                .sorted()
                                .toList()) + " may all send under the name " + name
                        + ", so they can imitate each other");
            }
        });
        Stream.of(result.changes, result.warnings, result.losses).forEach(Collections::sort);
        return result;
    }

    private void compare(
            StreamName name,
            boolean isNew,
            StreamPublishers.@Nullable Entry was,
            StreamPublishers.@Nullable Entry now) {
        String from = was == null ? "anyone" : was.words();
        String to = now == null ? "anyone" : now.words();
        if (!from.equals(to)) {
            changes.add((isNew ? "+" : "~") + " learned stream " + name + ": publisher " + (isNew ? "" : from + " -> ")
                    + to);
        }
        // A change between two of the policy's publishers is reported with the policy.
        if (was != null && now != null && was.policy().isEmpty()) {
            was.ceps().stream()
                    .filter(cep -> !now.includes(cep.cepId()))
                    .forEach(cep -> losses.add("CEP " + cep.name() + " could no longer publish " + name));
        }
    }

    private void checkDevice(LearnedStream stream, Proposal proposal) {
        MacAddress device = stream.seen().device();
        if (proposal.before().byDevice(device).isPresent()
                && proposal.after().byDevice(device).isEmpty()) {
            warnings.add(stream.name() + " stays with CEP " + stream.cep() + " until " + device
                    + " is bound again; if a device with another address takes it elsewhere, use streams move");
        }
    }
}
