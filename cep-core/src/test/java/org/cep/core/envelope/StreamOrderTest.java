package org.cep.core.envelope;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamOrderTest {
    private final StreamOrder order = new StreamOrder();

    @Test
    void streamsKeepTheirOwnPositionsAsTheTableGrows() {
        long[] streams = new Random(1)
                .longs(StreamOrder.MAX_STREAMS)
                .map(hash -> hash | 1)
                .toArray();
        for (int i = 0; i < streams.length; i++) {
            assertThat(order.advance(streams[i], 1, 5000 - i)).isTrue();
        }
        for (int i = 0; i < streams.length; i++) {
            assertThat(order.advance(streams[i], 1, 5000 - i)).isFalse();
            assertThat(order.advance(streams[i], 1, 5001 - i)).isTrue();
        }
    }

    @Test
    void streamsBeyondTheLimitStillCannotGoBack() {
        long[] streams = new Random(2)
                .longs(3 * StreamOrder.MAX_STREAMS)
                .map(hash -> hash | 1)
                .toArray();
        for (int i = 0; i < streams.length; i++) {
            assertThat(order.advance(streams[i], 1, i + 1)).isTrue();
        }
        for (int i = 0; i < streams.length; i++) {
            assertThat(order.advance(streams[i], 1, i)).isFalse();
        }
    }
}
