package org.cep.bench.demo;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;

/**
 * Which of two CEPs each host of a capture sits behind. Sources go to the sender, and whoever a host talks to goes
 * opposite it, as far as two sides allow.
 */
final class Placement {
    static final int MAX_DEVICES = 256;
    static final int SENDER = 0;
    static final int RECEIVER = 1;

    private static final long PAUSE_ADDRESS = 0x0180_C200_0001L;

    /** Collects who talks to whom, in bounded memory. */
    static final class Survey {
        private final Map<Long, Set<Long>> partners = new LinkedHashMap<>();

        void add(byte[] frame) {
            if (flaw(frame).isPresent() || !admit(source(frame))) {
                return;
            }
            long destination = destination(frame);
            if (!MacAddress.isGroup(destination) && admit(destination)) {
                partnersOf(source(frame)).add(destination);
                partnersOf(destination).add(source(frame));
            }
        }

        Placement place() {
            Placement placement = new Placement();
            Deque<Long> reached = new ArrayDeque<>();
            for (long first : partners.keySet()) {
                placement.put(first, SENDER, reached);
                while (!reached.isEmpty()) {
                    long host = reached.remove();
                    partnersOf(host).forEach(partner -> placement.put(partner, 1 - placement.side(host), reached));
                }
            }
            return placement;
        }

        private boolean admit(long host) {
            if (partners.size() < 2 * MAX_DEVICES) {
                partners.computeIfAbsent(host, _ -> new LinkedHashSet<>());
            }
            return partners.containsKey(host);
        }

        private Set<Long> partnersOf(long host) {
            return requireNonNull(partners.get(host));
        }
    }

    private final Map<Long, Integer> sides = new LinkedHashMap<>();
    private final int[] counts = new int[2];

    private Placement() {}

    /** The capture's hosts on one side. */
    List<MacAddress> hosts(int side) {
        return sides.keySet().stream()
                .filter(host -> side(host) == side)
                .map(MacAddress::new)
                .toList();
    }

    /** The addresses to bind on one side. A CEP needs at least one, so an empty side gets one that the capture lacks. */
    List<MacAddress> devices(int side) {
        long unused = 0x0200_0000_0001L;
        while (sides.containsKey(unused)) {
            unused++;
        }
        return counts[side] > 0 ? hosts(side) : List.of(new MacAddress(unused));
    }

    Optional<Obstacle> obstacle(byte[] frame) {
        return flaw(frame).or(() -> {
            long destination = destination(frame);
            boolean unicast = !MacAddress.isGroup(destination);
            if (!sides.containsKey(source(frame)) || (unicast && !sides.containsKey(destination))) {
                return Optional.of(Obstacle.TOO_MANY_HOSTS);
            }
            return unicast && side(destination) == sideOf(frame) ? Optional.of(Obstacle.SAME_SIDE) : Optional.empty();
        });
    }

    /** Where a frame with no obstacle starts. */
    int sideOf(byte[] frame) {
        return side(source(frame));
    }

    private int side(long host) {
        return requireNonNull(sides.get(host));
    }

    private void put(long host, int wanted, Deque<Long> reached) {
        if (!sides.containsKey(host)) {
            int side = counts[wanted] < MAX_DEVICES ? wanted : 1 - wanted;
            sides.put(host, side);
            counts[side]++;
            reached.add(host);
        }
    }

    private static Optional<Obstacle> flaw(byte[] frame) {
        // Linux drops a frame that ends in or just after a VLAN tag.
        boolean tagged = frame.length >= Frame.HEADER && EtherType.isVlan(BigEndian.u16(frame, Frame.ADDRESSES));
        if (frame.length < (tagged ? Frame.HEADER + Frame.VLAN_TAG + 2 : Frame.HEADER)) {
            return Optional.of(Obstacle.TOO_SHORT);
        }
        if (frame.length > Frame.MAX_LENGTH) {
            return Optional.of(Obstacle.TOO_LONG);
        }
        if (source(frame) == 0 || destination(frame) == 0 || MacAddress.isGroup(source(frame))) {
            return Optional.of(Obstacle.BAD_ADDRESS);
        }
        return destination(frame) == PAUSE_ADDRESS ? Optional.of(Obstacle.PAUSE) : Optional.empty();
    }

    private static long destination(byte[] frame) {
        return BigEndian.u48(frame, 0);
    }

    private static long source(byte[] frame) {
        return BigEndian.u48(frame, 6);
    }
}
