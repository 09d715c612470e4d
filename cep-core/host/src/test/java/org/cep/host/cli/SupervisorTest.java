package org.cep.host.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.cep.host.linux.Libc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupervisorTest {
    private static final int MSG_DONTWAIT = 0x40;

    @TempDir
    Path folder = Path.of("");

    private final int socket = Libc.socket(1, Libc.SOCK_DGRAM);
    private final List<String> log = new ArrayList<>();

    @AfterEach
    void close() {
        Libc.close(socket);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "@"})
    void readyIsSentToAPathOrAnAbstractName(String prefix) {
        AtomicInteger asked = new AtomicInteger();
        new Supervisor(Map.of("NOTIFY_SOCKET", listen(prefix)), log::add)
                .serve(() -> asked.incrementAndGet() == 3, () -> true);

        assertThat(heard()).containsExactly("READY=1");
        assertThat(asked).hasValue(3);
    }

    @Test
    void watchdogIsFedOnlyWhileAlive() {
        Deque<Boolean> alive = new ArrayDeque<>(List.of(true, false, false, true, false));
        new Supervisor(Map.of("NOTIFY_SOCKET", listen(""), "WATCHDOG_USEC", "1000"), log::add).serve(() -> true, () -> {
            if (alive.size() == 1) {
                Thread.currentThread().interrupt();
            }
            return alive.remove();
        });

        assertThat(heard()).containsExactly("READY=1", "WATCHDOG=1", "WATCHDOG=1");
    }

    @Test
    void anotherProcesssWatchdogIsLeftAlone() {
        new Supervisor(Map.of("NOTIFY_SOCKET", listen(""), "WATCHDOG_USEC", "1000", "WATCHDOG_PID", "0"), log::add)
                .serve(() -> true, () -> true);

        assertThat(heard()).containsExactly("READY=1");
    }

    @Test
    void missingSupervisorIsOnlyLogged() {
        new Supervisor(Map.of("NOTIFY_SOCKET", folder.resolve("absent").toString()), log::add)
                .serve(() -> true, () -> true);

        assertThat(log).singleElement().asString().contains("cannot tell the supervisor");
    }

    private String listen(String prefix) {
        String address = prefix + folder.resolve("notify");
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocateFrom("\1\0" + address.replaceFirst("^@", "\0"))
                    .address();
            assertThat(Libc.call("bind", socket, name, 2 + address.length())).isZero();
        }
        return address;
    }

    private List<String> heard() {
        List<String> messages = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment message = arena.allocate(64);
            while (true) {
                Libc.call("recv", socket, message.fill((byte) 0), 63, MSG_DONTWAIT);
                messages.add(message.getString(0));
            }
        } catch (Libc.Refusal noMore) {
            return messages;
        }
    }
}
