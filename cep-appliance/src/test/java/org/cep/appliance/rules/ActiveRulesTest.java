package org.cep.appliance.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.frame.Frame;
import org.cep.core.frame.Packets;
import org.cep.host.net.Reply;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActiveRulesTest {
    private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);
    private static final String TEST_SET = "02:00:00:00:00:01";
    private static final Frame SIMULATED = Packets.frame(Packets.goose(1, true, "G"));

    private final List<String> log = new ArrayList<>();
    private final ActiveRules book = new ActiveRules(log::add);
    private final Bench bench = new Bench(book);

    @Test
    void exceptionIsNarrowSurvivesAReloadAndExpires() {
        long start = Long.MAX_VALUE - MINUTE;
        assertThat(bench.forwards(Side.BUS, SIMULATED)).isFalse();
        open(Map.of("src-mac", TEST_SET, "simulated", "true", "appid", "1"), start);
        book.configure(Rules.of(List.of(new Rule("none", Rule.BOTH_SIDES, Action.DROP, Match.EVERYTHING))));
        book.expire(start + 29 * MINUTE);

        assertThat(bench.forwards(Side.BUS, SIMULATED)).isTrue();
        assertThat(bench.forwards(Side.DEVICE, SIMULATED)).isTrue();
        assertThat(bench.forwards(Side.BUS, Packets.frame(Packets.goose(1, false, "G"))))
                .isFalse();
        assertThat(bench.forwards(Side.BUS, Packets.frame(Packets.goose(2, true, "G"))))
                .isFalse();
        assertThat(book.alarms()).hasSize(1);
        assertThat(book.list(start + 29 * MINUTE)).containsPattern("1 +1m +2 +src-mac " + TEST_SET);

        book.expire(start + 30 * MINUTE);
        assertThat(bench.forwards(Side.BUS, SIMULATED)).isFalse();
        assertThat(book.alarms()).isEmpty();
        assertThat(log).hasSize(2).last().isEqualTo("exception #1 expired after 2 hits");
    }

    @Test
    void frameFlaggedOnlyInItsPduIsLetInWithTheHeadersBitSetToo() {
        String flagged = "8100 8000" + Packets.gooseOfEdition1(true, "G");
        byte[] sent = Packets.frame(flagged).copy();
        byte[] marked = sent.clone();
        marked[22] = (byte) 0x80;
        open(Map.of("src-mac", TEST_SET, "simulated", "true"), 0);

        assertThat(bench.forwards(Side.BUS, Packets.frame(Packets.gooseOfEdition1(false, "G"))))
                .isFalse();
        assertThat(bench.forwards(Side.BUS, Packets.frame(flagged))).isTrue();
        assertThat(bench.lastSent()).isEqualTo(marked);
        assertThat(bench.forwards(Side.DEVICE, Packets.frame(flagged))).isTrue();
        assertThat(bench.lastSent()).isEqualTo(sent);

        book.cancel("all");
        open(Map.of("src-mac", TEST_SET), 0);
        assertThat(bench.forwards(Side.BUS, Packets.frame(flagged))).isTrue();
        assertThat(bench.lastSent()).isEqualTo(sent);
    }

    @Test
    void exceptionTakesOnlyStreamsAndIsRenewedOrCancelled() {
        open(Map.of("src-mac", TEST_SET, "for", "1s"), 0);
        assertThat(open(Map.of("src-mac", "02-00-00-00-00-01", "for", "1h"), 0).out())
                .startsWith("exception #1 is open for 1h");
        book.expire(MINUTE);
        assertThat(bench.forwards(Side.BUS, SIMULATED)).isTrue();
        assertThat(bench.forwards(Side.BUS, Packets.frame(Packets.ipv4(6, Packets.tcp(2000, 102, Packets.SYN)))))
                .isFalse();
        assertThat(AllowRequest.answer(AllowRequest.cancel("2"), book, 0).status())
                .isEqualTo(1);
        assertThat(AllowRequest.answer(AllowRequest.cancel("1"), book, 0).status())
                .isZero();
        assertThat(bench.forwards(Side.BUS, SIMULATED)).isFalse();
    }

    @Test
    void prpSequenceNumberIsNotTakenForAnEnvelope() {
        open(Map.of("src-mac", TEST_SET), 0);
        Frame frame = Packets.frame(Packets.goose(1, true, "G") + "88b5 a016 88fb");
        assertThat(bench.forwards(Side.BUS, frame)).isTrue();
    }

    @Test
    void exceptionsAreLimitedInNumber() {
        for (int n = 0; n < ActiveRules.MAX_EXCEPTIONS; n++) {
            open(Map.of("src-mac", TEST_SET, "sv-id", "MU" + n), 0);
        }
        assertThat(open(Map.of("src-mac", TEST_SET), 0).err()).contains("the limit");
    }

    @ParameterizedTest
    @CsvSource({
        "for, 13h, from 1s to 12h",
        "for, 10, with a unit",
        "appid, 4000, ambiguous",
        "appid, '', not an APPID",
        "src-mac, 01:0c:cd:01:00:01, group address",
        "sv-id, a*b, only at the end"
    })
    void badOptionIsRefused(String option, String value, String reason) {
        Map<String, String> options = new HashMap<>(Map.of("src-mac", TEST_SET));
        options.put(option, value);
        assertThatThrownBy(() -> AllowRequest.open(options)).hasMessageContaining(reason);
    }

    private Reply open(Map<String, String> options, long nowNanos) {
        return AllowRequest.answer(AllowRequest.open(options), book, nowNanos);
    }
}
