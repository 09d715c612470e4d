package org.cep.authority.registry;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.StreamPublishers;
import org.jspecify.annotations.Nullable;

/** Turns CEPs' claims into learned streams. It never takes a stream from one CEP to give it to another. */
public final class StreamLearning {
    /** A claim is granted only once it is due, but stands against any other CEP's before that. */
    public record Claim(long cepId, Publication publication, boolean due) {}

    private StreamLearning() {}

    /** Returns whether there is a new directory. It takes the write lock only for that. */
    public static boolean store(Database database, String bus, List<Claim> claims) {
        return next(database.directory(bus), claims).isPresent()
                && database.atomically(() ->
                        next(database.directory(bus), claims).map(database::put).isPresent());
    }

    private static Optional<Directory> next(Directory directory, List<Claim> claims) {
        Map<StreamName, StreamPublishers.Entry> publishers = StreamPublishers.of(directory);
        Map<StreamName, List<Claim>> byName = claims.stream()
                .map(claim -> new Claim(first(directory, claim.cepId), claim.publication, claim.due))
                .filter(claim -> counts(claim, directory, publishers.get(claim.publication.name())))
                .collect(Collectors.groupingBy(
                        claim -> claim.publication.name(), LinkedHashMap::new, Collectors.toList()));
        Map<StreamName, LearnedStream> learned = new HashMap<>();
        Map<String, Integer> counts = new HashMap<>();
        for (LearnedStream stream : directory.learned()) {
            if (publishers.containsKey(stream.name())) {
                learned.put(stream.name(), stream);
                counts.merge(stream.cep(), 1, Integer::sum);
            }
        }
        boolean hasRoom = hasRoom(directory);
        boolean changed = false;
        for (List<Claim> rivals : byName.values()) {
            Claim claim = rivals.getFirst();
            LearnedStream stream = new LearnedStream(
                    claim.publication,
                    directory.byCepId(claim.cepId).orElseThrow().name());
            LearnedStream old = learned.get(stream.name());
            boolean room = (old != null && old.cep().equals(stream.cep()))
                    || (counts.getOrDefault(stream.cep(), 0) < LearnedStream.MAX_PER_CEP
                            && (old != null || (hasRoom && learned.size() < LearnedStream.MAX_PER_BUS)));
            if (room && rivals.stream().allMatch(rival -> rival.due && rival.cepId == claim.cepId)) {
                learned.put(stream.name(), stream);
                counts.merge(stream.cep(), 1, Integer::sum);
                if (old != null) {
                    counts.merge(old.cep(), -1, Integer::sum);
                }
                changed = true;
            }
        }
        return changed ? Optional.of(directory.withLearned(learned.values())) : Optional.empty();
    }

    /** A claim must be for the CEP's own device, and for a stream that is nobody's or is partly the CEP's already. */
    private static boolean counts(Claim claim, Directory directory, StreamPublishers.@Nullable Entry entry) {
        return directory
                        .byDevice(claim.publication.device())
                        .filter(cep -> first(directory, cep.cepId()) == claim.cepId)
                        .isPresent()
                && (entry == null
                        ? !isAnothersAddress(claim, directory)
                        : !entry.settled() && entry.includes(claim.cepId));
    }

    private static boolean isAnothersAddress(Claim claim, Directory directory) {
        List<StreamPolicy> covering = directory.streams().stream()
                .filter(stream -> stream.address().covers(claim.publication.address()))
                .toList();
        return !covering.isEmpty()
                && covering.stream()
                        .flatMap(stream -> directory.byIed(stream.publisher()).stream())
                        .noneMatch(cep -> first(directory, cep.cepId()) == claim.cepId);
    }

    /** Partners are no rivals: both claim in the name of the one on LAN A. */
    private static long first(Directory directory, long cepId) {
        return directory
                .byCepId(cepId)
                .map(cep -> directory.withPartner(cep).getFirst().cepId())
                .orElse(cepId);
    }

    /** Learning must never leave a directory too full for a revocation. */
    private static boolean hasRoom(Directory directory) {
        return directory.entries().size() < Directory.MAX_ENTRIES - 2 * LearnedStream.MAX_PER_BUS
                && directory.length() < Directory.MAX_BYTES / 3 * 2;
    }
}
