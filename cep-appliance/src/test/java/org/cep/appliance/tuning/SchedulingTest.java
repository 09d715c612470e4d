package org.cep.appliance.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.FutureTask;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    /** Applies the tuning to a thread of its own, and returns what the kernel then says of it, or the refusal. */
    private static String after(Tuning tuning, String file) throws Exception {
        FutureTask<String> task = new FutureTask<>(() -> {
            try {
                Scheduling.apply(tuning, 1);
                return Files.readString(Path.of("/proc/thread-self", file));
            } catch (Problem problem) {
                return problem.getMessage();
            }
        });
        Thread.ofPlatform().start(task);
        return task.get();
    }

    @Test
    void threadIsPinnedToItsOwnCore() throws Exception {
        int cpu = Integer.parseInt(
                after(Tuning.DEFAULT, "status").replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1"));
        assertThat(after(new Tuning(List.of(1023, cpu), OptionalInt.of(0), Duration.ZERO), "status"))
                .contains("Cpus_allowed_list:\t" + cpu + "\n");
    }

    @Test
    void realTimePriorityIsSetOrTheFixIsNamed() throws Exception {
        // Fields 40 and 41 of stat are the priority and the policy.
        assertThat(after(new Tuning(List.of(), OptionalInt.of(7), Duration.ZERO), "stat"))
                .matches("(?s).*\\)(?: \\S+){37} 7 1 .*|.*7 was refused.*CAP_SYS_NICE.*");
    }

    @Test
    void priorityZeroLeavesTheThreadOrdinary() throws Exception {
        assertThat(after(new Tuning(List.of(), OptionalInt.of(0), Duration.ZERO), "stat"))
                .matches("(?s).*\\)(?: \\S+){37} 0 0 .*");
    }

    @Test
    void impossibleTuningIsRefused() throws Exception {
        for (int cpu : new int[] {-1, 1023, 5000}) {
            assertThat(after(new Tuning(List.of(0, cpu), OptionalInt.of(0), Duration.ZERO), "stat"))
                    .contains("cannot pin a data thread to core " + cpu);
        }
        assertThat(after(new Tuning(List.of(0), OptionalInt.of(0), Duration.ZERO), "stat"))
                .contains("one for each direction");
        assertThat(after(new Tuning(List.of(), OptionalInt.of(100), Duration.ZERO), "stat"))
                .contains("not from 0 to 99");
    }
}
