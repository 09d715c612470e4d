package org.cep.core.keys;

import java.util.List;
import java.util.Map;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;

/**
 * What an earlier process has left in force in the kernel path. Its frames go on under these keys until the ordinary
 * rollover has replaced them.
 *
 * @param slots by CEP id
 * @param sealing the key of each route that had one there
 * @param opening by publisher, then run, then id
 */
public record Adopted(
        FrameSequence sequence, Map<Long, Integer> slots, Map<RouteName, Sealing> sealing, List<OpeningKey> opening) {
    /** Which frames a route is for. */
    public enum Frames {
        MULTICAST,
        UNICAST,
        STREAM
    }

    /** The id is a peer's, a stream's, or 0. */
    public record RouteName(Frames frames, long id) {
        public static final RouteName MULTICAST = new RouteName(Frames.MULTICAST, 0);
    }

    /** A key, and how many CEPs had been revoked when it came into use. One that was revoked later may hold it. */
    public record Sealing(SealingKey key, int revocations) {}

    public static Adopted nothing(FrameSequence sequence) {
        return new Adopted(sequence, Map.of(), Map.of(), List.of());
    }
}
