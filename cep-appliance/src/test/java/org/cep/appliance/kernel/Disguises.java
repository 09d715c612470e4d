package org.cep.appliance.kernel;

import static org.cep.core.frame.Packets.goose;
import static org.cep.core.frame.Packets.ipv4;
import static org.cep.core.frame.Packets.ipv6;
import static org.cep.core.frame.Packets.tcp;
import static org.cep.core.frame.Packets.udp;
import static org.cep.core.frame.Packets.zeros;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;

/** Real and made-up frames behind every kind of tag, and copies that are cut, padded or changed in a byte. */
final class Disguises {
    private static final List<String> TAGS =
            List.of("", "8100 8000", "8100 a005", "88a8 0064", "88a8 0064 8100 0005", "892f 0034 0001");
    private static final String ENVELOPE = "88b5 0103 00 00000001 0000000000000001 0000" + zeros(16);
    static final long HOST = 0x0200_0000_00AAL;
    private static final int COPIES = 12;

    private Disguises() {}

    static List<Frame> all() throws IOException {
        List<byte[]> originals = new ArrayList<>();
        for (String name : List.of(
                "goose-vlan0", "hsr-supervision-vlan", "mms", "ntp", "prp-ptp", "ptp-v2.1", "rstp", "sv-9-2le-4800")) {
            Packets.capture(name + ".pcap").stream().limit(12).forEach(originals::add);
        }
        for (String body : bodies()) {
            TAGS.forEach(tags -> originals.add(Packets.frame(tags + body).bytes()));
            originals.add(Packets.frame("%012x".formatted(HOST), body).bytes());
            originals.add(Packets.frame("ffffffffffff", body).bytes());
        }
        SplittableRandom random = new SplittableRandom(61850);
        List<Frame> frames = new ArrayList<>();
        for (byte[] original : originals) {
            frames.add(Packets.view(original));
            for (int i = 0; i < COPIES; i++) {
                frames.add(Packets.view(disguise(original, random)));
            }
        }
        return frames;
    }

    private static List<String> bodies() {
        String time = "2402" + zeros(46);
        List<String> bodies = new ArrayList<>(List.of(
                "88f7 0002" + zeros(32),
                "0806 0001 0800 0604 0001" + zeros(20),
                "0026 4242030000" + zeros(33),
                "9000" + zeros(1535),
                goose(1, true, "G"),
                goose(1, false, "G".repeat(40)) + "0001 a040 88fb",
                goose(1, false, "G") + ENVELOPE,
                Packets.sv(0x4000, false, "MU01"),
                ENVELOPE,
                ipv4(17, 0x2000, "", udp(319, 319, time)),
                ipv4(17, 0, "01010101", udp(319, 319, time)),
                ipv6(0, "11" + zeros(7) + udp(319, 319, time))));
        for (BiFunction<Integer, String, String> ip : List.<BiFunction<Integer, String, String>>of(
                (next, rest) -> ipv4(next, rest), (next, rest) -> ipv6(next, rest))) {
            bodies.addAll(List.of(
                    ip.apply(17, udp(319, 319, time)),
                    ip.apply(17, udp(123, 2000, time)),
                    ip.apply(6, tcp(2000, 102, Packets.SYN)),
                    ip.apply(6, "0016 07d0" + zeros(8) + "6010" + zeros(10) + "0102"),
                    ip.apply(1, "0800" + zeros(6)),
                    ip.apply(58, "8700" + zeros(22)),
                    ip.apply(47, zeros(16))));
        }
        return bodies;
    }

    /** Linux itself discards a tagged frame that is shorter than 20 bytes. */
    private static byte[] disguise(byte[] original, SplittableRandom random) {
        int length = switch (random.nextInt(6)) {
            case 0 -> random.nextInt(20, original.length + 1);
            case 1 -> original.length + random.nextInt(-2, 40);
            default -> original.length;
        };
        byte[] copy = Arrays.copyOf(original, length);
        if (length == original.length) {
            copy[random.nextInt(12, Math.min(length, random.nextBoolean() ? 28 : 76))] ^=
                    (byte) (1 << random.nextInt(8));
        }
        return copy;
    }
}
