package org.cep.host.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConnectionLimiterTest {
    private static final long SECOND = 1_000_000_000;

    private final ConnectionLimiter<String> door = new ConnectionLimiter<>();

    @Test
    void sourceThatConnectsTooFastIsTurnedAwayForAWhileAndAlone() {
        for (int i = 0; i < 2 * ConnectionLimiter.CONNECTIONS_PER_SECOND; i++) {
            assertThat(door.admit("brief", "noisy", 0)).isEmpty();
            door.release("brief");
        }
        assertThat(door.admit("excess", "noisy", 0)).contains("excess");
        assertThat(door.admit("other", "quiet", 0)).isEmpty();
        assertThat(door.admit("later", "noisy", SECOND / ConnectionLimiter.CONNECTIONS_PER_SECOND))
                .isEmpty();
    }

    @Test
    void crowdingSourceLosesItsOwnOldestStrangerAndNeverAMember() {
        door.admit("quiet", "quiet", 0);
        door.admit("member", "noisy", 0);
        door.release("member");
        for (int i = 0; i < 100; i++) {
            int oldest = i - ConnectionLimiter.STRANGERS_PER_SOURCE;
            assertThat(door.admit("noise " + i, "noisy", i * SECOND))
                    .isEqualTo(oldest < 0 ? Optional.empty() : Optional.of("noise " + oldest));
        }
    }

    @Test
    void fullPoolGivesWayAtTheSourcesWithTheMost() {
        door.admit("quiet", "quiet", 0);
        List<String> closed = IntStream.range(0, 1000)
                .mapToObj(i -> door.admit("noise " + i, "source " + i % 100, i * SECOND))
                .flatMap(Optional::stream)
                .toList();

        assertThat(closed).hasSize(1001 - ConnectionLimiter.STRANGERS).doesNotContain("quiet");
    }
}
