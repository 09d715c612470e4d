package org.cep.core.meter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Publication;
import org.cep.core.directory.StreamName;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.NameRow;
import org.cep.core.table.NameTable;
import org.cep.core.table.StreamRow;

/** Turns both directions' sightings into claims for the authority, and alarms. Not for two threads at once. */
public final class PublisherWatch {
    static final long IMITATION_NANOS = 60_000_000_000L;
    static final long UNLEARNED_NANOS = 15_000_000_000L;
    private static final int MAX_ALARMS = 8;

    /** The claims are in order of age, the oldest first. */
    public record Observation(List<Health.Claim> claims, List<Alarm> alarms) {}

    private record Sent(Publication publication, Binding cep, long ageNanos) {}

    private final Sightings outbound;
    private final Sightings inbound;

    public PublisherWatch(Meters outbound, Meters inbound) {
        this.outbound = outbound.sightings();
        this.inbound = inbound.sightings();
    }

    public Observation observe(ForwardingTable table, long nowNanos) {
        NameTable names = table.names();
        // Before enforce, anyone on the bus can use the address of our device, and must not make a claim by it.
        Map<StreamName, List<Sent>> byName = Stream.concat(
                        unlearned(outbound, names, nowNanos),
                        unlearned(inbound, names, nowNanos).filter(sent -> sent.cep.cepId() != names.cepId()))
                .sorted(Comparator.comparingLong(Sent::ageNanos).reversed())
                .collect(Collectors.groupingBy(
                        sent -> sent.publication.name(), LinkedHashMap::new, Collectors.toList()));
        List<Health.Claim> claims = new ArrayList<>();
        List<String> contests = new ArrayList<>();
        List<StreamName> overdue = new ArrayList<>();
        byName.forEach((name, senders) -> {
            List<String> ceps = senders.stream()
                    .map(sent -> sent.cep.name())
                    .distinct()
                    .sorted()
                    .toList();
            if (ceps.size() > 1) {
                contests.add(String.join(" and ", ceps) + " each send " + name);
            }
            senders.stream()
                    .filter(sent -> sent.cep.cepId() == names.cepId())
                    .findFirst()
                    .ifPresent(own -> {
                        claims.add(new Health.Claim(own.publication, ceps.size() > 1));
                        if (ceps.size() == 1 && own.ageNanos > UNLEARNED_NANOS && names.find(name) == null) {
                            overdue.add(name);
                        }
                    });
        });
        return new Observation(
                claims,
                Stream.of(
                                alarms(Alarm.Kind.STREAM_IMITATED, imitations(table, nowNanos)),
                                alarms(Alarm.Kind.STREAM_CONTESTED, contests.stream()),
                                alarms(
                                        Alarm.Kind.STREAM_UNLEARNED,
                                        overdue.stream().map(name -> "the directory has not learned " + name)))
                        .flatMap(Function.identity())
                        .toList());
    }

    /** A sighting outlasts the slowest heartbeat, so that two senders of one stream are seen together. */
    private Stream<Sent> unlearned(Sightings direction, NameTable names, long nowNanos) {
        return direction
                .unlearned
                .retain(sighting -> sighting.quietNanos(nowNanos) < SilenceLimits.PATIENCE_NANOS
                        && sent(sighting, names, nowNanos).isPresent())
                .stream()
                .flatMap(sighting -> sent(sighting, names, nowNanos).stream());
    }

    /** Empty once the stream is learned, or the device has no CEP. */
    private static Optional<Sent> sent(Sighting sighting, NameTable names, long nowNanos) {
        Publication publication = ((Sighting.Unlearned) sighting.subject).publication();
        NameRow row = names.find(publication.name());
        return names.directory()
                .byDevice(publication.device(), names.lan())
                .filter(cep -> row == null || (!row.settled() && row.allows(cep.cepId())))
                .map(cep -> new Sent(publication, cep, nowNanos - sighting.firstNanos));
    }

    private Stream<String> imitations(ForwardingTable table, long nowNanos) {
        return Stream.of(outbound, inbound)
                .flatMap(direction -> direction
                        .imitations
                        .retain(sighting -> sighting.quietNanos(nowNanos) < IMITATION_NANOS
                                && imitation(sighting.subject, table).isPresent())
                        .stream())
                .flatMap(sighting -> imitation(sighting.subject, table).stream());
    }

    /** In words, unless the directory has changed and allows it now. */
    private static Optional<String> imitation(Sighting.Subject subject, ForwardingTable table) {
        Directory directory = table.names().directory();
        return switch (subject) {
            case Sighting.ForeignName(NameRow old, MacAddress device) ->
                Optional.ofNullable(table.names().find(old.name()))
                        .flatMap(row -> directory
                                .byDevice(device, table.names().lan())
                                .filter(cep -> !row.allows(cep.cepId()))
                                .map(cep -> words(cep, device, row.name().toString(), row.publisher())));
            case Sighting.ForeignAddress(StreamRow old, MacAddress device) ->
                table.streams().rows().stream()
                        .filter(row -> row.policy().equals(old.policy()))
                        .findFirst()
                        .flatMap(row -> directory
                                .byDevice(device, table.names().lan())
                                .filter(cep -> old.id() == 0 || !row.isPublishedBy(cep.cepId()))
                                .map(cep -> words(
                                        cep,
                                        device,
                                        row.policy().name(),
                                        directory
                                                .byIed(
                                                        row.policy().publisher(),
                                                        table.names().lan())
                                                .map(Binding::name)
                                                .orElse("the IED "
                                                        + row.policy().publisher() + ", which has no CEP"))));
            case Sighting.Unlearned _ -> Optional.empty();
        };
    }

    private static String words(Binding sender, MacAddress device, String stream, String publisher) {
        return sender.name() + " (" + device + ") sends " + stream + ", which belongs to " + publisher;
    }

    private static Stream<Alarm> alarms(Alarm.Kind kind, Stream<String> details) {
        return details.distinct().sorted().limit(MAX_ALARMS).map(detail -> new Alarm(kind, detail));
    }
}
