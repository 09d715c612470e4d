package org.cep.appliance.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoreFollowerTest {
    private static final long SECOND = 1_000_000_000;
    private static final int FORBIDDEN = 7;

    private final List<String> moves = new ArrayList<>();
    private final CoreFollower.Cores cores = new CoreFollower.Cores() {
        @Override
        public boolean keepTo(int core) {
            moves.add("to " + core);
            return core != FORBIDDEN;
        }

        @Override
        public void avoid(int core) {
            moves.add("off " + core);
        }

        @Override
        public void allowAll() {
            moves.add("free");
        }
    };
    private CoreFollower follower = new CoreFollower(cores, true);
    private long now;

    @Test
    void threadGoesToTheCoreOfItsHeartbeatsOnce() {
        heartbeats(1, 1);
        assertThat(moves).isEmpty();
        heartbeats(1, 1, 1, 1, 1);
        assertThat(moves).containsExactly("to 1");
    }

    @Test
    void framesThatComeOnSeveralCoresAreNotChased() {
        heartbeats(0, 0, 0, 1, 0, 1, 1, 0, 0, 1);
        assertThat(moves).containsExactly("to 0", "free");
    }

    @Test
    void threadWithABacklogMakesRoomAndComesBackLater() {
        heartbeats(0, 0, 0);
        follower.served(0, false, now + 200_000);
        assertThat(moves).containsExactly("to 0");
        follower.served(0, false, now + 300_000);
        heartbeats(0, 0);
        assertThat(moves).containsExactly("to 0", "off 0", "free");
        heartbeats(0);
        assertThat(moves).endsWith("free", "to 0");
    }

    @Test
    void highRateKeepsTheThreadAway() {
        heartbeats(0, 0, 0);
        for (int i = 0; i < 5; i++) {
            follower.rested(now += SECOND);
            follower.served(0, true, now);
        }
        assertThat(moves).containsExactly("to 0", "off 0", "free");
    }

    @Test
    void forbiddenCoreIsNotAskedForWithEachFrame() {
        heartbeats(FORBIDDEN, FORBIDDEN, FORBIDDEN, FORBIDDEN, 0);
        assertThat(moves).containsExactly("to 7");
    }

    @Test
    void unknownCoreOrOtherTuningMovesNothing() {
        heartbeats(CoreFollower.NO_CORE, CoreFollower.NO_CORE, CoreFollower.NO_CORE, CoreFollower.NO_CORE);
        follower = new CoreFollower(cores, false);
        heartbeats(0, 0, 0, 0);
        assertThat(moves).isEmpty();
    }

    private void heartbeats(int... arrivalCores) {
        for (int core : arrivalCores) {
            now += SECOND;
            follower.rested(now);
            follower.served(core, false, now);
        }
    }
}
