package org.cep.core.keying;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.frame.LongMap;
import org.jspecify.annotations.Nullable;

/**
 * The immutable snapshot that the data threads work from.
 *
 * @param group how multicast and broadcast frames outside the policy are sealed
 * @param stations every bound or revoked device address
 * @param stage this CEP's own stage
 * @param mode how frames outside the policy are sent
 */
public record KeyTable(Route group, LongMap<Station> stations, StreamTable streams, Stage stage, Mode mode) {
    public static final KeyTable EMPTY = new KeyTable(
            new Route(Scope.GROUP, null, new Waiting()),
            new LongMap<>(Map.of()),
            StreamTable.EMPTY,
            Stage.ENFORCE,
            Mode.SEALED);

    /** The algorithms of our streams' keys and of those held from peers. */
    public List<FrameAlgorithm> algorithms() {
        Stream<Route> routes = streams.entries().stream()
                .flatMap(entry -> Stream.ofNullable(entry.sending()))
                .flatMap(sending -> sending.routes().stream());
        return Stream.concat(
                        Stream.concat(Stream.of(group), routes)
                                .flatMap(route -> Stream.ofNullable(route.key))
                                .map(SealingKey::algorithm),
                        stations.values()
                                .flatMap(station ->
                                        station instanceof Remote remote ? remote.keys.stream() : Stream.empty())
                                .map(held -> held.key.algorithm()))
                .distinct()
                .toList();
    }

    /** Whether the stage lets this plain frame in. Outside the policy, a frame's publisher is its source. */
    public boolean admitsPlain(long source, StreamTable.@Nullable Entry stream) {
        if (stream != null && (stream.listed() || stream.admitsPlain())) {
            return stream.admitsPlain();
        }
        Station station = stations.get(source);
        return station instanceof Remote remote
                ? remote.admitsPlain
                : station == null ? stage != Stage.ENFORCE : stage == Stage.MONITOR;
    }

    /** Where a device is. */
    public sealed interface Station {}

    /** Behind this CEP. */
    public record Own() implements Station {}

    /** Behind a CEP that was revoked. */
    public record Revoked() implements Station {}

    /**
     * Behind a peer.
     *
     * @param route how to seal unicast for it
     * @param keys the keys held from it
     * @param inCable whether it has left the monitor stage, so that its device can be taken to be behind it
     */
    public record Remote(long cepId, Route route, List<Held> keys, boolean inCable, boolean admitsPlain)
            implements Station {
        public @Nullable Held key(int id) {
            for (int i = 0; i < keys.size(); i++) {
                if (keys.get(i).key().id() == id) {
                    return keys.get(i);
                }
            }
            return null;
        }

        /** Whether the peer has moved this stream to a key of its own, so that no other key may carry it. */
        public boolean claims(long stream) {
            for (int i = 0; i < keys.size(); i++) {
                Held held = keys.get(i);
                if (held.isFor(stream) && !held.retired && (held.exclusive || held.key.verified())) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The key in use for one scope, if there is one yet. */
    public record Route(Scope scope, @Nullable SealingKey key, Waiting waiting) {}

    /**
     * A peer's key. A later key of the same scope has a higher rank.
     *
     * @param order shared by the keys of one owner and scope, and used by the inbound thread alone
     * @param retired whether its owner has finished with it, or may have
     */
    public record Held(OpeningKey key, Scope scope, long rank, StreamOrder order, boolean exclusive, boolean retired) {
        Held retired(boolean now) {
            return new Held(key, scope, rank, order, exclusive, now);
        }

        public boolean isFor(long stream) {
            return scope instanceof Scope.OfStream own && own.stream() == stream;
        }
    }
}
