package org.cep.core.directory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may publish under each stream name, by the policy and by what was learned. CEPs and the authority both ask this. */
public final class StreamPublishers {
    /**
     * The publishers of one name.
     *
     * @param ceps empty if the policy's publisher has no CEP; several if they are partners, the policy says so, or a device has just moved
     * @param ceiling the latest stage that any CEP can be in for the stream
     * @param policy the policy's streams that decide, or none if the stream is only learned
     * @param settled false if the entry names no device of its CEP, so that the stream's next frame should be reported
     */
    public record Entry(List<Binding> ceps, Stage ceiling, List<StreamPolicy> policy, boolean settled) {
        public boolean includes(long cepId) {
            return ceps.stream().anyMatch(cep -> cep.cepId() == cepId);
        }

        /** Such as {@code relay-1}, or {@code the IED Q1, which has no CEP}. */
        public String words() {
            return ceps.isEmpty()
                    ? "the IED " + policy.getFirst().publisher() + ", which has no CEP"
                    : ceps.stream().map(Binding::name).collect(Collectors.joining(" or "));
        }
    }

    private StreamPublishers() {}

    /** A learned stream is left out while neither its CEP's name nor its device is bound. */
    public static Map<StreamName, Entry> of(Directory directory) {
        Map<StreamName, List<StreamPolicy>> byName = new HashMap<>();
        Map<StreamAddress, List<StreamPolicy>> byAddress = new HashMap<>();
        for (StreamPolicy stream : directory.streams()) {
            StreamName.of(stream)
                    .ifPresent(name ->
                            byName.computeIfAbsent(name, _ -> new ArrayList<>()).add(stream));
            byAddress.computeIfAbsent(stream.address(), _ -> new ArrayList<>()).add(stream);
        }
        Map<StreamName, Entry> entries = new HashMap<>();
        for (LearnedStream learned : directory.learned()) {
            StreamAddress seenAt = learned.seen().address();
            // The policy wins also where it knows these frames only by their address.
            List<StreamPolicy> covering = Stream.of(
                            seenAt,
                            new StreamAddress(seenAt.etherType(), seenAt.destination(), StreamAddress.ANY_APPID))
                    .distinct()
                    .flatMap(address -> byAddress.getOrDefault(address, List.of()).stream())
                    .toList();
            Entry entry = covering.isEmpty() ? learned(directory, learned) : listed(directory, covering);
            if (!entry.ceps.isEmpty()) {
                entries.put(learned.name(), entry);
            }
        }
        byName.forEach((name, streams) -> entries.put(name, listed(directory, streams)));
        return entries;
    }

    private static Entry listed(Directory directory, List<StreamPolicy> streams) {
        return new Entry(
                streams.stream()
                        .flatMap(stream -> directory.byIed(stream.publisher()).stream())
                        .flatMap(cep -> directory.withPartner(cep).stream())
                        .distinct()
                        .toList(),
                streams.stream().map(StreamPolicy::stage).reduce(Stage.ENFORCE, Stage::earlier),
                streams,
                true);
    }

    /** When a device goes to another CEP, nothing tells whether its stream goes with it, so both may send until one does. */
    private static Entry learned(Directory directory, LearnedStream stream) {
        List<Binding> named =
                directory.byName(stream.cep()).map(directory::withPartner).orElse(List.of());
        List<Binding> withDevice = directory
                .byDevice(stream.seen().device())
                .map(directory::withPartner)
                .orElse(List.of());
        return new Entry(
                Stream.concat(named.stream(), withDevice.stream()).distinct().toList(),
                Stage.ENFORCE,
                List.of(),
                named.equals(withDevice));
    }
}
