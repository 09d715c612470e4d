package org.cep.fuzz;

import static org.cep.fuzz.Oracle.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.cep.core.wire.BigEndian;

/**
 * Frames from the bus at a keyed CEP: a stranger's, a key holder's with any contents, and authentic ones altered on the
 * way. Counters are moved above those of all earlier inputs, so that each input meets a fresh window.
 */
public final class EnvelopesFuzzer {
    private static final int AUTHENTIC = 0;
    private static final int ALTERED = 1;
    private static final int UNTAGGED = 2;
    private static final int RAW = 3;
    private static final int ALGORITHMS = Algorithms.standard().frames().size();
    private static final Map<Integer, EnvelopesFuzzer> BUSES = new HashMap<>();

    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");
    private final Map<Integer, KeyHolder> holders = new HashMap<>();
    private final List<List<byte[]>> genuine = new ArrayList<>();
    private final boolean signed;
    private long base;

    private EnvelopesFuzzer(int row) {
        FrameAlgorithm algorithm = rig.algorithms().frames().get(row);
        signed = algorithm.signature() != null;
        sender.choices().algorithms(algorithm.name());
        rig.start();
        Stream.of(
                        Frames.goose(sender),
                        Frames.withoutTag(Frames.goose(sender)),
                        Frames.unicast(sender, receiver, 60),
                        Frames.unicast(sender, receiver, 1514))
                .map(sender::send)
                .forEach(pieces -> {
                    genuine.add(pieces);
                    holders.put(Frames.keyId(pieces.getFirst()), new KeyHolder(receiver, pieces.getFirst()));
                });
        // Otherwise the seeds would hold signatures that are still good.
        genuine.forEach(receiver::receive);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0) {
            bus(BigEndian.u8(input, 0) % ALGORITHMS).play(Step.split(Step.rest(input)));
        }
    }

    static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int row = 0; row < ALGORITHMS; row++) {
            EnvelopesFuzzer bus = bus(row);
            for (List<byte[]> pieces : bus.genuine) {
                KeyHolder holder = bus.holders.get(Frames.keyId(pieces.getFirst()));
                for (int kind : new int[] {AUTHENTIC, ALTERED, UNTAGGED}) {
                    seeds.add(Step.chosen(
                            row,
                            Step.join(pieces.stream()
                                    .map(piece -> Step.of(kind, holder.open(piece)))
                                    .toList())));
                }
            }
        }
        return seeds;
    }

    private static EnvelopesFuzzer bus(int row) {
        return BUSES.computeIfAbsent(row, EnvelopesFuzzer::new);
    }

    private void play(List<Step> steps) {
        base += 1 << 17;
        Set<List<Long>> seen = new HashSet<>();
        for (Step step : steps) {
            byte[] clear =
                    Arrays.copyOf(step.bytes().array(), Math.min(step.bytes().length(), Frame.MAX_LENGTH));
            int kind = step.kind() % 4;
            if (kind == RAW || KeyHolder.end(clear) == Frame.ABSENT) {
                offerForged(clear);
                continue;
            }
            int at = KeyHolder.header(clear) + KeyHolder.COUNTER;
            long counter = base + (BigEndian.u48(clear, at) & 0xFFFF);
            BigEndian.put48(clear, at, counter);
            KeyHolder holder = holders.get(Frames.keyId(clear));
            if (holder == null || kind == UNTAGGED) {
                offerForged(clear);
            } else if (kind == ALTERED) {
                int covered = KeyHolder.end(clear) - Packets.view(clear).typeOffset();
                offerForged(Frames.flipped(
                        holder.seal(clear), 8 * (KeyHolder.end(clear) - 1 - step.kind() / 4 * 7 % covered)));
            } else {
                for (byte[] frame : receiver.receive(List.of(holder.seal(clear)))) {
                    check(!signed, "a key holder cannot sign");
                    check(seen.add(List.of((long) Frames.keyId(clear), counter)), "a counter is accepted once");
                    checkDelivered(frame, clear);
                }
            }
        }
    }

    private void offerForged(byte[] frame) {
        long dropped = receiver.bridge().inbound().counts().dropped();
        check(receiver.receive(List.of(frame)).isEmpty(), "nothing forged is delivered");
        check(receiver.bridge().inbound().counts().dropped() > dropped, "a drop is counted");
    }

    private void checkDelivered(byte[] bytes, byte[] envelope) {
        check(bytes.length >= Frame.HEADER && bytes.length <= Frame.MAX_LENGTH, "a port can send the frame");
        Frame frame = Packets.view(bytes);
        check(
                Arrays.equals(bytes, 0, Frame.ADDRESSES, envelope, 0, Frame.ADDRESSES),
                "the addresses are the envelope's");
        check(frame.source() == sender.address(), "the source is the publisher's device");
        check(
                MacAddress.isGroup(frame.destination()) || frame.destination() == receiver.address(),
                "the destination is a group or our device");
    }
}
