package org.cep.core.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.frame.MacAddress;

/**
 * The CEPs that get a tag on a frame.
 *
 * @param sharedTags whether they are too many for one each
 */
public record Audience(Set<Long> cepIds, boolean sharedTags) {
    /** A stream's subscribers. A unicast stream can reach only the CEP of its destination. */
    public static Audience of(StreamPolicy stream, Directory directory) {
        return of(stream, directory, directory.byIed(stream.publisher()));
    }

    /** Partners share tags together or not at all, since a subscriber on both LANs takes them for one. */
    static Audience of(StreamPolicy stream, Directory directory, Optional<Binding> publisher) {
        Lan lan = publisher.map(Binding::lan).orElse(Lan.BOTH);
        List<Binding> publishing = publisher.map(directory::withPartner).orElse(List.of());
        Set<Long> cepIds = subscribers(stream, new LanView(directory, lan), publishing);
        int most = lan == Lan.BOTH
                ? cepIds.size()
                : Math.max(
                        cepIds.size(),
                        subscribers(stream, new LanView(directory, lan == Lan.A ? Lan.B : Lan.A), publishing)
                                .size());
        return new Audience(cepIds, sharesTags(stream, most));
    }

    private static Set<Long> subscribers(StreamPolicy stream, LanView view, List<Binding> publishing) {
        MacAddress destination = stream.address().destination();
        Set<Long> cepIds = stream.subscribers().stream()
                .flatMap(ied -> view.teamOf(ied).stream())
                .filter(cep ->
                        MacAddress.isGroup(destination.bits()) || cep.devices().contains(destination))
                .map(Binding::cepId)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        publishing.forEach(own -> cepIds.remove(own.cepId()));
        return cepIds;
    }

    /** Whether so many subscribing CEPs are too many for a tag each. */
    public static boolean sharesTags(StreamPolicy stream, int subscribers) {
        return subscribers > (stream.pairwise() ? SubscriberTag.MAX_PER_FRAME : SubscriberTag.GROUPS);
    }

    static Audience of(Set<Long> cepIds) {
        return new Audience(cepIds, cepIds.size() > SubscriberTag.GROUPS);
    }

    /** The most subscriber tags that a frame carries. */
    public int tags() {
        return sharedTags ? SubscriberTag.GROUPS : cepIds.size();
    }
}
