package org.cep.bench.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliveryCheckTest {
    @ParameterizedTest
    @CsvSource({"1 2 3, 3, 0", "1 3, 2, 0", "1 2 2 3, 3, 1", "1 9 3, 2, 1", "2 1 3, 2, 1"})
    void onlyTheSameBytesOnceAndInOrderCountAsDelivered(String arrivals, long delivered, long unexpected) {
        DeliveryCheck deliveryCheck = new DeliveryCheck();
        for (byte frame = 1; frame <= 3; frame++) {
            deliveryCheck.through((_, _) -> true).send(new byte[] {frame}, 1);
        }
        Stream.of(arrivals.split(" ", -1))
                .forEach(frame -> deliveryCheck.arrived(new byte[] {Byte.parseByte(frame), 0}, 1, 0));
        assertThat(deliveryCheck.totals()).isEqualTo(new DeliveryCheck.Totals(3, delivered, unexpected));
        assertThat(deliveryCheck.settle(0, Duration.ZERO)).isTrue();
    }

    @Test
    void frameThatNeverArrivesIsGivenUp() {
        DeliveryCheck deliveryCheck = new DeliveryCheck();
        deliveryCheck.through((_, _) -> true).send(new byte[1], 1);
        assertThat(deliveryCheck.settle(0, Duration.ofMillis(1))).isFalse();
        assertThat(deliveryCheck.totals().lost()).isOne();
    }
}
