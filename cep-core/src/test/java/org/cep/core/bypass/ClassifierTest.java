package org.cep.core.bypass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.frame.Packets.frame;
import static org.cep.core.frame.Packets.goose;
import static org.cep.core.frame.Packets.ipv4;
import static org.cep.core.frame.Packets.ipv6;
import static org.cep.core.frame.Packets.sv;
import static org.cep.core.frame.Packets.tcp;
import static org.cep.core.frame.Packets.udp;
import static org.cep.core.frame.Packets.zeros;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.junit.jupiter.api.Test;

class ClassifierTest {
    private static final List<String> NAMES =
            List.of("", "MU01", "MU0101A", "MU0101AB", "BAY1LD0/LLN0$GO$Trip", "BAY1");
    private static final List<String> ADDRESSES = List.of("192.0.2.1", "198.51.100.3", "2001:db8::1", "fe80::3");

    private final Random random = new Random(61850);
    private final Classifier classifier = new Classifier();

    @Test
    void agreesWithANaiveInterpreterOnAnyRulesAndBytes() {
        Set<Integer> outcomes = new HashSet<>();
        for (int round = 0; round < 300; round++) {
            List<Rule> list = someRules(random.nextInt(round % 2 == 0 ? 5 : 150));
            Rules rules = Rules.of(list);
            for (int i = 0; i < 100; i++) {
                byte[] bytes = someFrame();
                // Half of the frames lie in a larger buffer, before stale bytes that must not count.
                byte[] buffer = new byte[bytes.length + (i % 2) * 64];
                random.nextBytes(buffer);
                System.arraycopy(bytes, 0, buffer, 0, bytes.length);
                Side side = pick(List.of(Side.values()));
                int expected = new NaiveMatcher(bytes).first(list, side);
                assertThat(classifier.first(rules, side, new Frame().wrap(buffer, bytes.length)))
                        .as("round %d, frame %d", round, i)
                        .isEqualTo(expected);
                outcomes.add(expected);
            }
        }
        assertThat(outcomes).contains(-1).hasSizeGreaterThan(100);
    }

    @Test
    void findsEachOfAThousandStreams() {
        List<Match> names = IntStream.range(0, 1000)
                .<Match>mapToObj(n -> new Match.StreamName(EtherType.GOOSE, "LD0/LLN0$GO$" + n, false))
                .toList();
        Rules each = Rules.of(
                IntStream.range(0, 1000).mapToObj(n -> rule(n, names.get(n))).toList());
        Rules one = Rules.of(List.of(rule(0, Match.all(Match.is(Field.APPID, 1), new Match.Any(names)))));
        for (int n = 0; n <= 1000; n++) {
            Frame frame = frame(goose(1, false, "LD0/LLN0$GO$" + n));
            assertThat(classifier.first(each, Side.BUS, frame)).isEqualTo(n < 1000 ? n : -1);
            assertThat(classifier.first(one, Side.BUS, frame)).isEqualTo(n < 1000 ? 0 : -1);
        }
    }

    @Test
    void manyChoicesDoNotMultiply() {
        Match choices = new Match.All(IntStream.range(0, 60)
                .mapToObj(n -> Match.any(
                        new Match.Bytes(OffsetBase.PAYLOAD, 2 * n, "00"),
                        new Match.Bytes(OffsetBase.PAYLOAD, 2 * n + 1, "00")))
                .toList());
        Rules rules = Rules.of(List.of(rule(0, choices)));
        assertThat(rules.clauseFilters(Side.BUS)).hasSize(1);
        assertThat(classifier.first(rules, Side.BUS, frame("9000" + "0100".repeat(60))))
                .isZero();
        assertThat(classifier.first(rules, Side.BUS, frame("9000" + "0100".repeat(59) + "0101")))
                .isEqualTo(-1);
    }

    @Test
    void allocatesNothingPerFrame() {
        Rules rules = Rules.of(someRules(100));
        Frame[] frames =
                Stream.generate(() -> Packets.view(someFrame())).limit(200).toArray(Frame[]::new);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        // Loading classes and linking call sites allocate, but not in every pass.
        for (int pass = 0; pass < 20; pass++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (Frame frame : frames) {
                classifier.first(rules, Side.BUS, frame);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }

    @Test
    void streamsSkipAListOfPresets() {
        Rules presets =
                Rules.of(Arrays.stream(Preset.values()).map(Preset::rule).toList());
        assertThat(presets.mayMatchStreams()).isFalse();
    }

    @Test
    void namesMustBeUnique() {
        assertThatThrownBy(() -> Rules.of(List.of(Preset.PTP.rule(), Preset.PTP.rule())))
                .hasMessage("two rules are named 'ptp'");
    }

    private static Rule rule(int number, Match match) {
        return new Rule("rule-" + number, Rule.BOTH_SIDES, Action.BYPASS, match);
    }

    /** Each rule takes few frames, so that late rules get their turn. */
    private List<Rule> someRules(int count) {
        List<NaiveMatcher> samples =
                Stream.generate(() -> new NaiveMatcher(someFrame())).limit(20).toList();
        List<Rule> rules = new ArrayList<>();
        while (rules.size() < count) {
            Match match = someMatch(random.nextInt(4));
            if (count < 5
                    || samples.stream().filter(sample -> sample.holds(match)).count() <= random.nextInt(2)) {
                Set<Side> from = pick(List.of(Rule.BOTH_SIDES, Set.of(Side.BUS), Set.of(Side.DEVICE)));
                rules.add(new Rule("rule-" + rules.size(), from, Action.BYPASS, match));
            }
        }
        return rules;
    }

    private Match someMatch(int depth) {
        if (depth == 0) {
            return someTest(new NaiveMatcher(someFrame()));
        }
        List<Match> parts = Stream.generate(() -> someMatch(random.nextInt(depth)))
                .limit(random.nextInt(5))
                .toList();
        return switch (random.nextInt(3)) {
            case 0 -> new Match.All(parts);
            case 1 -> new Match.Any(parts);
            default -> new Match.Not(someMatch(depth - 1));
        };
    }

    /** A test on or just beside a value that frames really have. */
    private Match someTest(NaiveMatcher model) {
        Match.End end = pick(List.of(Match.End.values()));
        return switch (random.nextInt(8)) {
            case 0 -> pick(List.of(Preset.values())).match();
            case 1 -> {
                long mask = pick(List.of(-1L, -1L << random.nextInt(49), random.nextLong())) & Match.Mac.EXACT.bits();
                yield new Match.Mac(end, new MacAddress(0x0200_0000_0000L + random.nextInt(4)), new MacAddress(mask));
            }
            case 2 -> {
                InetAddress network = InetAddress.ofLiteral(pick(ADDRESSES));
                int bits = network.getAddress().length * 8;
                yield new Match.Prefix(end, network, pick(List.of(bits, bits - 1, random.nextInt(bits))));
            }
            case 3 ->
                new Match.StreamName(pick(List.of(EtherType.GOOSE, EtherType.SV)), pick(NAMES), random.nextBoolean());
            case 4 -> {
                OffsetBase anchor = pick(List.of(OffsetBase.values()));
                int offset = random.nextInt(model.part(anchor).length + 1);
                int size = 1 + random.nextInt(pick(List.of(2, 16)));
                String value = HexFormat.of().formatHex(Arrays.copyOfRange(model.part(anchor), offset, offset + size));
                yield new Match.Bytes(
                        anchor,
                        offset,
                        value,
                        pick(List.of("ff", "f0", "0f", "00")).repeat(size));
            }
            default -> {
                Field field = pick(List.of(Field.values()));
                int low = Math.max(0, model.number(field) + random.nextInt(-1, 2));
                yield new Match.Range(field, low, low + random.nextInt(3));
            }
        };
    }

    private byte[] someFrame() {
        List<Integer> ports = List.of(22, 102, 123, 319, 1023, 1024);
        String segment = tcp(pick(ports), pick(ports), random.nextInt(32));
        String datagram = udp(pick(ports), pick(ports), "2402" + zeros(46));
        String tags = pick(List.of("", "", "8100 8000", "8100 2005", "88a8 0064 8100 0005", "892f 0034 0001"));
        String body = switch (random.nextInt(8)) {
            case 0 -> goose(random.nextInt(4), random.nextBoolean(), pick(NAMES));
            case 1 -> sv(0x4000 + random.nextInt(4), random.nextBoolean(), pick(NAMES));
            case 2 -> ipv4(6, pick(List.of(0, 0, 1, 0x2000)), pick(List.of("", "01010101")), segment);
            case 3 -> ipv4(pick(List.of(1, 17)), datagram);
            case 4 -> ipv6(6, segment);
            case 5 -> ipv6(pick(List.of(0, 44)), pick(List.of("11", "3a", "2c")) + zeros(7) + datagram);
            case 6 -> "88f7 0002" + zeros(32);
            default -> "0806 0001 0800 0604 0001" + zeros(20);
        };
        byte[] bytes = frame(tags + body).bytes();
        for (int damage = random.nextInt(4); damage > 0; damage--) {
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
        }
        return random.nextInt(5) == 0 ? Arrays.copyOf(bytes, random.nextInt(Frame.HEADER, bytes.length)) : bytes;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
