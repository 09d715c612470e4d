package org.cep.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzTargetsTest {
    @ParameterizedTest
    @EnumSource
    void oracleHoldsForSeedsAndTheirMutations(Target target) throws IOException {
        List<byte[]> seeds = target.seeds();
        List<byte[]> inputs = new ArrayList<>(seeds);
        Random random = new Random(1);
        for (int round = 0; round < 150; round++) {
            byte[] seed = seeds.get(random.nextInt(seeds.size()));
            byte[] input = Arrays.copyOf(seed, round % 8 == 0 ? 1 + random.nextInt(seed.length) : seed.length);
            input[random.nextInt(Math.min(input.length, round % 2 == 0 ? 80 : 8000))] = (byte) random.nextInt();
            inputs.add(input);
        }
        for (byte[] input : inputs) {
            assertThatCode(() -> target.test(input))
                    .as(() -> Bytes.of(input).toString())
                    .doesNotThrowAnyException();
        }
    }
}
