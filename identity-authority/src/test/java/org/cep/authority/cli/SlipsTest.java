package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.authority.cli.CabledStation.device;
import static org.cep.authority.cli.CabledStation.trip;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.authority.cli.CabledStation.Arrival;
import org.cep.core.bypass.Preset;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The slips of commissioning against the stages. What a change really stops is held against what it said before. */
class SlipsTest {
    private static final MacAddress MISTYPED = MacAddress.parse("02:00:00:00:00:20");

    /** Each has the words that must be given as the cause of some loss on the way to enforce. */
    @SuppressWarnings("ImmutableEnumChecker") // the lambdas hold no state
    enum Slip {
        NONE("", _ -> {}),
        NO_POLICY("", station -> station.editPolicy(_ -> List.of())),
        WRONG_MAC(
                "cep-authority assign B --device 02:00:00:00:00:02",
                station -> station.bind(station.b, role -> role.withDevices(List.of(MISTYPED)))),
        WRONG_IED(
                "cep-authority assign B --ied B",
                station -> station.bind(station.b, role -> new Role(role.devices(), List.of("D"), role.stage()))),
        EXCHANGED_IEDS("cep-authority assign B --ied B", station -> {
            station.bind(station.b, role -> new Role(role.devices(), List.of("spare"), role.stage()));
            station.bind(station.c, role -> new Role(role.devices(), List.of("B"), role.stage()));
            station.bind(station.b, role -> new Role(role.devices(), List.of("C"), role.stage()));
        }),
        MISSING_SUBSCRIBER(
                "A/Trip, B/Trip: the policy does not list C as a subscriber",
                station -> station.editPolicy(
                        _ -> List.of(trip(station.a, "B"), trip(station.b, "A"), trip(station.c, "A")))),
        MISSING_SUBSCRIBER_OF_LONG_FRAMES("the policy does not list C as a subscriber", station -> {
            MISSING_SUBSCRIBER.make.accept(station);
            station.traffic.replaceAll(sending -> sending.name().equals("A/Trip")
                    ? new CabledStation.Sending(sending.name(), sending.source(), Arrays.copyOf(sending.frame(), 1514))
                    : sending);
        }),
        MISSING_RULE(
                "mms from 192.0.2.1: 02:00:00:00:00:99 has no CEP; give it one, or add a bypass rule at A",
                station -> station.rules.put(station.a, List.of(Preset.ARP))),
        RULE_AT_ONE_END(
                "a rule there bypasses it, and C needs the same rule",
                station -> station.rules.put(station.b, List.of(Preset.ARP, Preset.MMS))),
        SWAPPED_PORTS("exchange its two cables", station -> station.turnedRound.add(station.b)),
        SWAPPED_CEPS("B is in the cable meant for C", station -> {
            station.cables.put(device(station.b), station.c);
            station.cables.put(device(station.c), station.b);
        }),
        NOT_IN_CABLE("move that device's cable", station -> station.cables.remove(device(station.b)));

        final String cause;
        final Consumer<CabledStation> make;

        Slip(String cause, Consumer<CabledStation> make) {
            this.cause = cause;
            this.make = make;
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // List.of is
    enum Way {
        BAY_BY_BAY("HMAC-SHA256", "permissive --cep A", "permissive --cep B", "permissive --cep C", "enforce --all"),
        STRAIGHT_TO_ENFORCE("HMAC-SHA256", "enforce --all"),
        ENCRYPTED("AES-256-GCM", "permissive --all", "enforce --cep B", "enforce --all");

        final String algorithm;
        final List<String> steps;

        Way(String algorithm, String... steps) {
            this.algorithm = algorithm;
            this.steps = List.of(steps);
        }
    }

    private final CabledStation station;

    SlipsTest(@TempDir Path folder) {
        station = new CabledStation(folder.resolve("state"));
    }

    @AfterEach
    void close() {
        station.close();
    }

    static Stream<Arguments> table() {
        return Stream.of(Slip.values()).flatMap(slip -> Stream.of(Way.values()).map(way -> Arguments.of(slip, way)));
    }

    @ParameterizedTest
    @MethodSource("table")
    void changeNamesALossExactlyIfItStopsTrafficAndGivesTheCause(Slip slip, Way way) {
        slip.make.accept(station);
        station.start(way.algorithm);
        StringBuilder allLosses = new StringBuilder();
        Set<Arrival> before = station.round();
        for (String step : way.steps) {
            List<String> losses = losses(step + " --yes");
            station.settle();

            Set<Arrival> after = station.round();
            List<Arrival> stopped =
                    before.stream().filter(arrival -> !after.contains(arrival)).toList();
            String context = step + " stopped " + stopped + ", and said\n" + String.join("\n", losses);

            assertThat(losses.isEmpty()).as(context).isEqualTo(stopped.isEmpty());
            assertThat(stopped).as(context).allMatch(arrival -> losses.stream().anyMatch(loss -> names(loss, arrival)));
            losses.forEach(allLosses::append);
            before = after;
        }
        assertThat(allLosses).contains(slip.cause);
    }

    @Test
    void lossNeedsYesAndADryRunNamesTheSame() {
        Slip.MISSING_RULE.make.accept(station);
        station.start("HMAC-SHA256");
        station.round();

        assertThat(station.operator.isAsked("stage", "enforce", "--all").lines())
                .containsAll(losses("enforce --all --dry-run"))
                .anyMatch(line -> line.startsWith("Loss: A would stop delivering mms from 192.0.2.1"));
        assertThat(stage("permissive --all").exitCode()).isZero();
    }

    @Test
    void commandThatIsGivenForAWrongAddressMendsIt() {
        Slip.WRONG_MAC.make.accept(station);
        station.start("HMAC-SHA256");
        Set<Arrival> all = station.round();

        String loss = losses("permissive --all --dry-run").getFirst();
        String command = loss.substring(loss.indexOf("assign"), loss.length() - 1);
        station.operator.does((Object[]) command.split(" ", -1));
        station.settle();

        assertThat(stage("permissive --all").exitCode()).isZero();
        station.settle();
        assertThat(station.round()).isEqualTo(all);
    }

    @Test
    void trafficThatIsBeingLostIsNamedUntilARuleTakesIt() {
        Slip.MISSING_RULE.make.accept(station);
        station.start("HMAC-SHA256");
        station.round();
        stage("enforce --cep A --yes");
        station.settle();
        station.round();

        assertThat(stage("enforce --all --dry-run").errors())
                .contains("A is already not delivering mms from 192.0.2.1");

        station.rules.put(station.a, List.of(Preset.ARP, Preset.MMS));
        station.loadRules(station.a);
        assertThat(stage("enforce --all --dry-run").errors()).doesNotContain("mms from 192.0.2.1: 02:00:00:00:00:99");
    }

    @Test
    void cableThatHasJustBeenMovedIsInItsPlace() {
        Slip.NOT_IN_CABLE.make.accept(station);
        station.start("HMAC-SHA256");
        station.round();
        station.cables.put(device(station.b), station.b);
        station.round();

        assertThat(losses("permissive --all")).isEmpty();
    }

    @Test
    void cepThatDoesNotAnswerHoldsUpOnlyAStepForwards() {
        station.start("HMAC-SHA256");
        station.round();
        station.cutOff(station.b);

        assertThat(losses("permissive --all --yes")).singleElement().asString().contains("any traffic may stop at B,");
        assertThat(stage("monitor --all").exitCode()).isZero();
    }

    /** The line must be about one of the two ends, or about hosts with no CEP. */
    private boolean names(String loss, Arrival arrival) {
        String subject = loss.split(": ", -1)[1];
        return subject.contains(arrival.name())
                && Stream.of(arrival.source(), arrival.host()).anyMatch(end -> isAbout(subject, end));
    }

    private boolean isAbout(String subject, MacAddress end) {
        return (subject.startsWith("hosts with no CEP")
                        && (end.equals(CabledStation.GATEWAY) || !station.cables.containsKey(end)))
                || Stream.of(station.a, station.b, station.c)
                        .filter(cep -> cep.equals(station.cables.get(end))
                                || device(cep).equals(end))
                        .anyMatch(cep ->
                                (" " + subject).contains(" " + cep.binding().name() + " "));
    }

    private List<String> losses(String words) {
        return stage(words)
                .errors()
                .lines()
                .filter(line -> line.startsWith("Loss: "))
                .toList();
    }

    private Operator.Outcome stage(String words) {
        return station.operator.attempts((Object[]) ("stage " + words).split(" ", -1));
    }
}
