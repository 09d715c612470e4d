package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.registry.Proposal;
import org.cep.authority.scl.StreamType;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;

/**
 * What the operator is shown before a change.
 *
 * @param losses what works now and would stop, which needs the operator's consent
 */
public record Review(List<String> changes, List<String> warnings, List<String> losses) {
    /** The subscriptions of the {@code described} IEDs are known to be complete, even if they have none. */
    public static Review of(Database database, Proposal proposal, Set<String> described) {
        BusRoles after = new BusRoles(proposal.after(), List.of());
        Impact impact = new Impact(new BusRoles(proposal.before(), List.of()), after, described);
        List<String> warnings = new ArrayList<>(impact.warnings());
        warnings.addAll(PolicyGaps.of(database, proposal));
        warnings.addAll(slowStreams(proposal));
        warnings.addAll(BusLoad.warnings(proposal.before(), proposal.after()));
        warnings.addAll(mixedAttachment(database, proposal.after(), _ -> true));
        PublisherChanges publishers = PublisherChanges.of(proposal);
        warnings.addAll(publishers.warnings());
        return new Review(
                Stream.concat(
                                Changes.between(proposal.before(), proposal.after()).stream(),
                                publishers.changes().stream())
                        .toList(),
                warnings,
                Stream.concat(impact.losses().stream(), publishers.losses().stream())
                        .toList());
    }

    /** The IEDs that publish or subscribe to any of these streams. */
    public static Set<String> iedsOf(List<StreamPolicy> streams) {
        return Impact.iedsOf(streams);
    }

    /** What to heed before an invited CEP goes into the cable. */
    public static List<String> ofInvitation(Database database, Invitation invitation) {
        Directory directory = database.directory(invitation.bus());
        BusRoles now = new BusRoles(directory, List.of());
        Impact impact = new Impact(now, new BusRoles(directory, List.of(invitation)), Set.of());
        List<String> known = new Impact(now, now, Set.of()).warnings();
        return Stream.of(
                        impact.losses(),
                        impact.warnings(),
                        invitation.role().stage() == Stage.ENFORCE
                                ? PolicyGaps.of(
                                        database, directory, invitation.role().ieds()::contains)
                                : List.<String>of(),
                        mixedAttachment(
                                database,
                                directory,
                                stream -> Impact.iedsOf(stream)
                                        .anyMatch(invitation.role().ieds()::contains)))
                .flatMap(List::stream)
                .filter(Predicate.not(Set.copyOf(known)::contains))
                .map(text -> "once " + invitation.name() + " enrols, " + text)
                .toList();
    }

    private static List<String> slowStreams(Proposal proposal) {
        Set<String> signing = Algorithms.standard().frames().stream()
                .filter(algorithm -> algorithm.signature() != null)
                .map(FrameAlgorithm::name)
                .collect(Collectors.toSet());
        Predicate<StreamPolicy> signed = stream -> signing.contains(stream.algorithm());
        Set<StreamPolicy> unchanged =
                proposal.before().streams().stream().filter(signed).collect(Collectors.toSet());
        return PolicyText.byName(proposal.after().streams().stream()
                        .filter(signed.and(stream -> !unchanged.contains(stream)))
                        .toList())
                .stream()
                .map(stream -> stream.name() + " is signed frame by frame with " + stream.algorithm()
                        + ", which exceeds a trip's budget of 0.6 ms"
                        + (StreamType.of(stream.address()) == StreamType.SV
                                ? " and cannot keep up with sampled values"
                                : "; use it only for a stream that trips nothing"))
                .toList();
    }

    /** A second bus counts as a stream's other PRP LAN unless it has a policy without that stream. */
    private static List<String> mixedAttachment(
            Database database, Directory directory, Predicate<StreamPolicy> wanted) {
        List<Invitation> invited = database.openInvitations();
        BusRoles here = new BusRoles(directory, invited);
        Map<String, List<String>> streamsByMix = new LinkedHashMap<>();
        SortedSet<String> buses = new TreeSet<>(database.serials().keySet());
        invited.forEach(invitation -> buses.add(invitation.bus()));
        buses.remove(directory.bus());
        for (String bus : buses) {
            BusRoles there = new BusRoles(database.directory(bus), invited);
            Set<StreamAddress> carried =
                    there.streams().stream().map(StreamPolicy::address).collect(Collectors.toSet());
            for (StreamPolicy stream : PolicyText.byName(directory.streams())) {
                if (!wanted.test(stream) || (!carried.isEmpty() && !carried.contains(stream.address()))) {
                    continue;
                }
                List<String> both = Impact.iedsOf(stream)
                        .filter(ied -> here.hasCep(ied) && there.hasCep(ied))
                        .toList();
                List<String> one = Impact.iedsOf(stream)
                        .filter(ied -> here.hasCep(ied) != there.hasCep(ied))
                        .toList();
                if (!both.isEmpty() && !one.isEmpty()) {
                    streamsByMix
                            .computeIfAbsent(
                                    "IEDs with a CEP on both " + here.bus() + " and " + bus + " ("
                                            + PolicyText.some(both) + ") share a stream with IEDs that have only one ("
                                            + PolicyText.some(one) + ")",
                                    _ -> new ArrayList<>())
                            .add(stream.name());
                }
            }
        }
        return streamsByMix.entrySet().stream()
                .map(mix -> mix.getKey() + "; with PRP, that defeats duplicate discard and redundancy for "
                        + PolicyText.some(mix.getValue()) + "; put both LANs on one bus, with --lan a and --lan b")
                .toList();
    }
}
