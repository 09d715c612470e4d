package org.cep.bench.speed;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Parses a frame and tries it against a hundred rules, of which none matches: the case that protected traffic meets. */
@State(Scope.Thread)
public class RuleBenchmark {
    static final int RULES = 100;
    static final List<String> TRAFFIC = List.of("SV", "GOOSE", "TCP");

    /** In each, # stands for a number of three digits. */
    private static final List<String> KINDS = List.of(
            "{ethertype: goose, appid: 0x#}",
            "{gocb-ref: 'CEPBENCHLD0/LLN0$GO$Trip#'}",
            "{sv-id: 'BENCHMU#*'}",
            "{src-mac: '02:00:00:00:0#', vlan: #}",
            "{ip-protocol: tcp, dst-port: #, src-ip: 192.0.2.0/24}",
            "{ip-protocol: udp, any: [src-port: #0-#9, dst-ip: 198.51.100.#]}",
            "{bytes: {in: payload, offset: 4, value: 'f#'}, not: {vlan: #}}",
            "{dst-mac: '01:0c:cd:04:0#', simulated: true}");

    /** 192.0.2.1:40000 to 192.0.2.2:2404, an acknowledgement with no data. */
    private static final String TCP_SEGMENT =
            "020000000002 020000000001 0800 4500 0028 0000 4000 4006 b6cc c0000201 c0000202"
                    + " 9c40 0964 00000001 00000001 5010 ffff 0000 0000 000000000000";

    @Param("SV")
    public String traffic = "";

    private final Rules rules = hundredRules();
    private final Classifier classifier = new Classifier();
    private final Frame frame = new Frame();
    private byte[] bytes = {};

    static Rules hundredRules() {
        List<String> rules = new ArrayList<>();
        Stream.of(Preset.values())
                .forEach(preset -> rules.add("preset: " + preset.rule().name()));
        for (int number = 100; rules.size() < RULES; number++) {
            rules.add("match: "
                    + KINDS.get(number % KINDS.size())
                            .replace(":0#", ":01:" + HexFormat.of().toHexDigits((byte) number))
                            .replace("#", Integer.toString(number)));
        }
        return InMemoryCep.config(rules.stream().collect(Collectors.joining("\n- ", "bypass:\n- ", "\n")))
                .rules();
    }

    @Setup
    public void makeFrame() {
        MacAddress source = new MacAddress(0x0200_0000_0001L);
        bytes = switch (traffic) {
            case "SV" -> ProbeFrame.samples(source, 0, 1).with(0);
            case "GOOSE" -> ProbeFrame.goose(source, 0).with(0);
            default -> HexFormat.of().parseHex(TCP_SEGMENT.replace(" ", ""));
        };
        if (classify() != Classifier.NO_RULE) {
            throw new Problem("rule " + classify() + " matches the " + traffic + " frame");
        }
    }

    @Benchmark
    @OperationsPerInvocation(Allocation.BATCH)
    public void match(Allocation allocation, Blackhole results) {
        allocation.beforeBatch();
        for (int n = 0; n < Allocation.BATCH; n++) {
            results.consume(classify());
        }
        allocation.afterBatch();
    }

    private int classify() {
        return classifier.first(rules, Side.BUS, frame.wrap(bytes, bytes.length));
    }
}
