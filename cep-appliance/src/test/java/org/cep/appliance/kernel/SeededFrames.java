package org.cep.appliance.kernel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.Sealer;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.wire.BigEndian;

/** What arrives at a {@link SeededStation}: valid frames of every shape and size, and all that a bus can do to them. */
final class SeededFrames {
    private static final List<String> TAGS =
            List.of("", "", "", "8100 8000", "8100 a005", "88a8 0064", "88a8 0064 8100 0005", "892f 0034 0001");

    /** Linux itself discards a tagged frame that is shorter. */
    private static final int SHORTEST = 20;

    private final SplittableRandom random;
    private final List<Frame> others;
    private final List<byte[]> recent = new ArrayList<>();
    private long counter;
    private final Set<Long> numbers = new HashSet<>();
    private int size = SHORTEST;

    SeededFrames(long seed) throws IOException {
        random = new SplittableRandom(seed);
        others = Disguises.all();
    }

    byte[] fromDevice() {
        long source = random.nextInt(12) > 0 ? SeededStation.OWN_DEVICE : SeededStation.OWN_DEVICE + random.nextInt(7);
        return random.nextInt(200) == 0 ? new byte[random.nextInt(Frame.HEADER)] : plain(source);
    }

    /** One frame, or its pieces and its plain copy. */
    List<byte[]> fromBus(SeededStation station, long sinceStartNanos, boolean nearTheDelayLimit) {
        if (random.nextInt(6) == 0) {
            return List.of(plain(SeededStation.OWN_DEVICE + random.nextInt(7)));
        }
        if (random.nextInt(12) == 0 && !recent.isEmpty()) {
            return List.of(recent.remove(random.nextInt(recent.size())));
        }
        SeededStation.PeerKey peer = any(station.peerKeys);
        byte[] plain = plain(random.nextInt(30) == 0 ? any(station.peerKeys).device() : peer.device());
        long delayMillis =
                random.nextInt(10) > 0 ? random.nextInt(3) : nearTheDelayLimit ? random.nextInt(245, 258) : 400;
        List<byte[]> sent = sealed(peer, plain, sinceStartNanos - delayMillis * 1_000_000, station.busMtu);
        List<byte[]> arrived = new ArrayList<>();
        for (byte[] frame : sent) {
            recent.add(frame);
            if (random.nextInt(25) > 0) {
                arrived.add(random.nextInt(sent.size() > 1 ? 8 : 1) == 0 ? 0 : arrived.size(), onTheWay(frame));
            }
        }
        recent.subList(0, Math.max(0, recent.size() - 20)).clear();
        return arrived;
    }

    private List<byte[]> sealed(SeededStation.PeerKey peer, byte[] plain, long stampNanos, int mtu) {
        List<SealingKey.Subscriber> subscribers = new ArrayList<>();
        IntStream.range(0, any(List.of(0, 0, 1, 5, 30))).forEach(i -> subscribers.add(new SealingKey.Subscriber(i, i)));
        if (random.nextInt(20) > 0) {
            subscribers.add(random.nextInt(subscribers.size() + 1), peer.us());
        }
        Seal seal = (random.nextInt(20) == 0 ? peer.insiders() : peer.genuine())
                .sealFor(subscribers, random.nextInt(8) == 0);
        counter += random.nextInt(50) == 0 ? random.nextInt(20_000) : random.nextInt(1, 4);
        long number = Math.max(0, counter - (random.nextInt(8) == 0 ? any(List.of(1, 2, 40, 8127, 8128, 9000)) : 0));
        // The JDK's ChaCha20 refuses a nonce that it has just had.
        while (!numbers.add(number)) {
            number++;
        }
        Frame frame = Packets.view(plain);
        boolean trailer = random.nextBoolean();
        boolean twin = random.nextInt(6) == 0 && !Sealer.staysReadable(frame, seal, trailer, mtu);
        List<byte[]> sent = new ArrayList<>(twin ? List.of(plain) : List.of());
        new Sealer((bytes, length) -> sent.add(Arrays.copyOf(bytes, length)))
                .seal(frame, seal, number, stampNanos, Sealer.UNSIGNED, twin, trailer, mtu);
        return sent;
    }

    private byte[] onTheWay(byte[] frame) {
        byte[] copy = frame.clone();
        return switch (random.nextInt(24)) {
            case 0, 1 -> flip(copy, 0, copy.length);
            case 2 -> flip(copy, Math.max(0, copy.length - 56), copy.length);
            case 3 -> flip(copy, Frame.ADDRESSES, Frame.ADDRESSES + 8);
            case 4 -> Arrays.copyOf(copy, random.nextInt(SHORTEST, copy.length + 1));
            case 5 -> Arrays.copyOf(copy, Math.min(Frame.MAX_LENGTH, copy.length + random.nextInt(30)));
            case 6, 7 -> withTrailer(copy);
            case 8 -> splice(copy, Packets.bytes(any(TAGS)), 0);
            case 9 ->
                splice(
                        copy,
                        new byte[0],
                        Packets.view(copy).hasVlanTag() && copy.length > 2 * SHORTEST ? Frame.VLAN_TAG : 0);
            default -> copy;
        };
    }

    private byte[] plain(long source) {
        int appId = any(List.of(1, 1, 2, 3));
        boolean simulated = random.nextInt(10) == 0;
        String name = any(SeededStation.NAMES);
        byte[] frame = switch (random.nextInt(10)) {
            case 0, 1, 2 -> any(others).copy();
            case 3 ->
                sized(Packets.frame(any(TAGS) + any(List.of("88b8", "88ba", "9000", "8808")) + "0001 0000")
                        .copy());
            case 4 ->
                Packets.frame(any(TAGS) + Packets.gooseOfEdition1(simulated, name))
                        .copy();
            case 5, 6 ->
                Packets.frame(any(TAGS) + Packets.sv(appId, simulated, name)).copy();
            default ->
                Packets.frame(any(TAGS) + Packets.goose(appId, simulated, name)).copy();
        };
        if (random.nextInt(8) > 0) {
            long unicast = SeededStation.OWN_DEVICE + random.nextInt(6);
            BigEndian.put48(frame, 0, random.nextInt(4) == 0 ? unicast : SeededStation.GROUP + random.nextInt(3));
        }
        BigEndian.put48(frame, 6, source);
        return switch (frame.length > 1600 ? -1 : random.nextInt(12)) {
            case 0, 1 -> withTrailer(frame);
            case 2 -> flip(frame, Frame.ADDRESSES, frame.length);
            case 3 -> hidingAName(frame);
            default -> frame;
        };
    }

    /** Goes through every size up to a little over the usual MTU, and now and then takes a jumbo frame. */
    private byte[] sized(byte[] start) {
        size = SHORTEST + (size * 7 + 1) % 1543;
        byte[] frame = new byte
                [Math.max(start.length, random.nextInt(12) == 0 ? random.nextInt(1500, Frame.MAX_LENGTH + 1) : size)];
        random.nextBytes(frame);
        System.arraycopy(start, 0, frame, 0, start.length);
        BigEndian.put16(frame, start.length - 2, frame.length - start.length + 4 - random.nextInt(3));
        return frame;
    }

    private byte[] hidingAName(byte[] frame) {
        byte[] name =
                (any(SeededStation.NAMES.subList(0, 4)) + any(List.of("", "\0z"))).getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(frame.length + 2 + name.length)
                .put(frame)
                .put((byte) 0x80)
                .put((byte) name.length)
                .put(name)
                .array();
    }

    private byte[] withTrailer(byte[] frame) {
        byte[] longer = Arrays.copyOf(frame, frame.length + PrpTrailer.LENGTH);
        int trailer = PrpTrailer.of(random.nextInt(12), any(List.of(PrpTrailer.LAN_A, PrpTrailer.LAN_B)));
        PrpTrailer.append(longer, Packets.view(frame).payloadOffset(), frame.length, trailer);
        return longer.length > Frame.MAX_LENGTH ? frame : longer;
    }

    private byte[] flip(byte[] frame, int from, int to) {
        frame[random.nextInt(from, to)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        return frame;
    }

    /** Puts these tags behind the addresses, in the place of so many bytes. */
    private static byte[] splice(byte[] frame, byte[] tags, int removed) {
        int rest = Frame.ADDRESSES + removed;
        return frame.length + tags.length > Frame.MAX_LENGTH
                ? frame
                : ByteBuffer.allocate(frame.length + tags.length - removed)
                        .put(frame, 0, Frame.ADDRESSES)
                        .put(tags)
                        .put(frame, rest, frame.length - rest)
                        .array();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
