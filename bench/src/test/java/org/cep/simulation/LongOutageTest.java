package org.cep.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.crypto.Algorithms;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LongOutageTest {
    private static final long HOUR = 3600 * SECOND;

    /** One that authenticates and one that encrypts, neither with a usage limit within reach. */
    private static final Algorithms TABLE =
            StandIns.TABLE.withFrames(StandIns.TABLE.frames().subList(0, 2));

    @ParameterizedTest
    @ValueSource(longs = {0, 1})
    void aDayWithoutControlTrafficWidensTheDelayLimitAndCostsNoFrame(long seed) {
        try (Simulation simulation = new Simulation(seed, Simulation.Kind.FAULTS, TABLE, null)) {
            Clock clock = simulation.clock;
            simulation.authority.start();
            simulation.traffic.start();
            simulation.bays.forEach(bay -> simulation.operator.install(bay, false));
            clock.runFor(SECOND);
            // None may refuse an algorithm.
            simulation.ceps.forEach(cep -> cep.configure(new Configuration(
                    cep.configuration.latest().algorithms(), TABLE.kems(), List.of(), HOUR, Long.MAX_VALUE)));
            clock.runFor(2 * SECOND);
            Cep one = simulation.ceps.getFirst();
            Cep other = simulation.ceps.getLast();
            int first = simulation.traffic.sent.size();

            simulation.hosts.forEach(
                    from -> simulation.hosts.forEach(to -> simulation.paths.cut(from, to, 24 * HOUR + 2 * SECOND)));
            for (int hour = 0; hour < 24; hour++) {
                long end = clock.now() + HOUR;
                clock.runFor(SECOND);
                while (simulation.traffic.sent.getLast().at > clock.now() - MILLI) {
                    // Frames are on the bus.
                    clock.runFor(MILLI);
                }
                clock.skip(end - clock.now());
            }
            // What a frame shows of its sender's clock must be fresh at both ends.
            simulation.traffic.sendEveryFlow();
            clock.runFor(SECOND);

            // The drift itself narrows the doubt one way by as much as it widens it the other.
            assertThat(one.process.delayLimit(other) + other.process.delayLimit(one))
                    .isBetween(34 * SECOND, 36 * SECOND);
            assertThat(alarms(simulation)).contains(Alarm.Kind.DELAY_LIMIT_WIDENED);

            clock.runFor(6 * SECOND);
            simulation.traffic.stop();
            clock.runFor(SECOND);

            assertThat(one.process.delayLimit(other) + other.process.delayLimit(one))
                    .isLessThan(600 * MILLI);
            assertThat(alarms(simulation)).isEmpty();
            assertThat(simulation.traffic.sent.stream().skip(first))
                    .hasSizeGreaterThan(100)
                    .allMatch(sent ->
                            simulation.bays.stream().filter(sent.flow::isFor).allMatch(bay -> sent.at(bay).delivered));
        }
    }

    private static List<Alarm.Kind> alarms(Simulation simulation) {
        return simulation.ceps.stream()
                .flatMap(cep -> cep.process.status().alarms().stream())
                .map(Alarm::kind)
                .toList();
    }
}
