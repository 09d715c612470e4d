package org.cep.authority.policy;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;

/** Finds what a stream was in an earlier policy: the one of the same name, or else the one whose frames look the same. */
final class EarlierStreams {
    private final Map<String, StreamPolicy> byName = new HashMap<>();
    private final Map<Long, StreamPolicy> byId = new HashMap<>();
    private final Map<StreamAddress, StreamPolicy> alone = new HashMap<>();

    EarlierStreams(List<StreamPolicy> earlier) {
        for (StreamPolicy stream : earlier) {
            byName.put(stream.name(), stream);
            byId.put(stream.id(), stream);
        }
        byAddress(earlier).stream()
                .filter(sharing -> sharing.size() == 1)
                .forEach(sharing -> alone.put(sharing.getFirst().address(), sharing.getFirst()));
    }

    Optional<StreamPolicy> of(StreamPolicy stream) {
        return Optional.ofNullable(byName.get(stream.name()))
                .or(() -> Optional.ofNullable(byId.get(stream.id())))
                .or(() -> Optional.ofNullable(alone.get(stream.address()))
                        .filter(old -> old.publisher().equals(stream.publisher())));
    }

    static Collection<List<StreamPolicy>> byAddress(Collection<StreamPolicy> streams) {
        return streams.stream()
                .collect(Collectors.groupingBy(StreamPolicy::address, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Streams that share an address each need a gocbRef or svID of their own. */
    static boolean canBeToldApart(List<StreamPolicy> sharing) {
        return sharing.size() == 1
                || sharing.stream()
                                .map(StreamPolicy::reference)
                                .filter(reference -> !reference.isEmpty())
                                .distinct()
                                .count()
                        == sharing.size();
    }
}
