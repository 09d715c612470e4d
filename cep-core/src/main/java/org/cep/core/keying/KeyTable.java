package org.cep.core.keying;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.LongMap;
import org.jspecify.annotations.Nullable;

/**
 * The immutable snapshot that the data threads work from.
 *
 * @param group how multicast and broadcast frames are sealed
 * @param stations every bound device address
 */
public record KeyTable(Route group, LongMap<Station> stations) {
    public static final KeyTable EMPTY =
            new KeyTable(new Route(null, new Lane(), new Waiting()), new LongMap<>(Map.of()));

    /** The algorithms of the keys held from peers. */
    public List<FrameAlgorithm> algorithms() {
        return stations.values()
                .flatMap(station -> station instanceof Remote remote ? remote.keys.stream() : Stream.empty())
                .map(held -> held.key.algorithm())
                .distinct()
                .toList();
    }

    /** Where a device is. */
    public sealed interface Station {}

    /** Behind this CEP. */
    public record Own() implements Station {}

    /** Behind a peer: how to seal unicast for it, and the keys held from it. */
    public record Remote(Route route, List<Held> keys) implements Station {
        public @Nullable Held key(int id) {
            for (int i = 0; i < keys.size(); i++) {
                if (keys.get(i).key().id() == id) {
                    return keys.get(i);
                }
            }
            return null;
        }
    }

    /** The key in use for one scope, if there is one yet. */
    public record Route(@Nullable SealingKey key, Lane lane, Waiting waiting) {}

    /** A peer's key. A later key of the same lane has a higher rank. */
    public record Held(OpeningKey key, Scope scope, long rank, Lane lane) {}
}
