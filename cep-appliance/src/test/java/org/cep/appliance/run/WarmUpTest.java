package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.cep.appliance.port.FrameSource;
import org.cep.appliance.port.Port;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.host.linux.KernelClock;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    /** Returns what is sent, and fails where a real port would wait. */
    private static final class Loop implements Port, FrameSource {
        final Queue<byte[]> frames = new ArrayDeque<>();
        boolean woken;

        @Override
        public boolean send(byte[] frame, int length) {
            return frames.add(Arrays.copyOf(frame, length));
        }

        @Override
        public int receive(byte[] buffer) {
            byte[] frame = frames.poll();
            if (frame == null) {
                assertThat(woken).as("a wake before the loop is found empty").isTrue();
                woken = false;
                return 0;
            }
            System.arraycopy(frame, 0, buffer, 0, frame.length);
            return frame.length;
        }

        @Override
        public FrameSource frameSource() {
            return this;
        }

        @Override
        public FrameSource another() {
            return this;
        }

        @Override
        public long receivedWallNanos(int port) {
            return KernelClock.wall().nanos();
        }

        @Override
        public int look() {
            return woken || !frames.isEmpty() ? 1 : 0;
        }

        @Override
        public int await() {
            return 1;
        }

        @Override
        public int take(int port, byte[] buffer) {
            return receive(buffer);
        }

        @Override
        public void wake() {
            woken = true;
        }

        @Override
        public long kernelDrops() {
            return 0;
        }

        @Override
        public void close() {}
    }

    @Test
    void rehearsalNeverWaitsForAFrameThatARuleDrops() {
        Rules rules = Rules.of(List.of(Preset.PTP.rule().with("ptp", Action.DROP)));
        FrameAlgorithm algorithm = Algorithms.standard().frame("HMAC-SHA256").orElseThrow();

        assertThat(new WarmUp(new Loop(), rules).perform(List.of(algorithm), _ -> false))
                .isPositive();
    }

    @Test
    void repeatTakesEveryKindOfFrameAgain() {
        FrameAlgorithm algorithm = Algorithms.standard().frame("HMAC-SHA256").orElseThrow();
        WarmUp warmUp = new WarmUp(new Loop(), Rules.NONE);
        warmUp.perform(List.of(algorithm), _ -> true);
        // One is PTP, which is bypassed.
        assertThat(warmUp.repeat(algorithm))
                .isEqualTo(WarmUpFrames.between(1, 2).size() - 1);
    }
}
