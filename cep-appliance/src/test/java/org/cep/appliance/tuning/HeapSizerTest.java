package org.cep.appliance.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.junit.jupiter.api.Test;

class HeapSizerTest {
    private static final List<FrameAlgorithm> SYMMETRIC = inUse("HMAC-SHA256");
    private static final List<FrameAlgorithm> SIGNED = inUse("ML-DSA-44");

    private final List<Long> raisedMebibytes = new ArrayList<>();
    private final HeapSizer heapSizer = new HeapSizer(bytes -> raisedMebibytes.add(bytes >> 20));

    @Test
    void aSmallBusKeepsTheLaunchersLimit() {
        heapSizer.fit(19, SYMMETRIC);

        assertThat(raisedMebibytes).isEmpty();
    }

    @Test
    void eachNeedIsMetOnceAndNeverTakenBack() {
        heapSizer.fit(20, SYMMETRIC);
        heapSizer.fit(101, SYMMETRIC);
        heapSizer.fit(101, SIGNED);
        heapSizer.fit(2, SYMMETRIC);
        heapSizer.fit(101, SIGNED);

        assertThat(raisedMebibytes).containsExactly(8L, 32L, 40L);
    }

    private static List<FrameAlgorithm> inUse(String name) {
        return List.of(Algorithms.standard().frame(name).orElseThrow());
    }
}
