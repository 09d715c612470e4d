package org.cep.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayWindowTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 1, 63, 64, 1_000_003, Long.MAX_VALUE - (1L << 40)})
    void agreesWithASetOfEveryCounterSeen(long floor) {
        Random random = new Random(floor);
        ReplayWindow window = new ReplayWindow(floor);
        Set<Long> seen = new HashSet<>();
        long newest = floor;
        int size = ReplayWindow.SIZE;
        for (int i = 0; i < 60_000; i++) {
            long counter = newest
                    + switch (random.nextInt(i < 500 ? 3 : 200)) {
                        case 0 -> 0;
                        case 3 -> size + random.nextInt(-70, 140);
                        case 4 -> random.nextInt(4 * size);
                        default ->
                            switch (random.nextInt(3)) {
                                case 0 -> random.nextInt(-70, 70);
                                case 1 -> -size + random.nextInt(-70, 70);
                                default -> -random.nextInt(size);
                            };
                    };
            boolean fresh = counter >= floor && newest - counter < size && !seen.contains(counter);
            assertThat(window.isFresh(counter))
                    .as("%d with %d newest", counter, newest)
                    .isEqualTo(fresh);
            if (fresh) {
                window.mark(counter);
                seen.add(counter);
                newest = Math.max(newest, counter);
            }
        }
    }
}
