package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupervisorTest {
    @TempDir
    Path folder = Path.of("");

    @ParameterizedTest
    @ValueSource(strings = {"", "@"})
    void readyIsSentToAPathOrAnAbstractName(String prefix) {
        String address = prefix + folder.resolve("notify");
        int socket = Libc.socket(1, Libc.SOCK_DGRAM);
        try (Arena arena = Arena.ofConfined()) {
            Libc.call(
                    "bind",
                    socket,
                    arena.allocateFrom("\1\0" + address.replaceFirst("^@", "\0")),
                    2 + address.length());
            AtomicInteger asked = new AtomicInteger();
            Supervisor.tellWhen(() -> asked.incrementAndGet() == 3, address, _ -> {});
            MemorySegment message = arena.allocate(64);
            Libc.call("recv", socket, message, 63, Libc.MSG_DONTWAIT);
            assertThat(message.getString(0)).isEqualTo("READY=1");
            assertThat(asked).hasValue(3);
        } finally {
            Libc.close(socket);
        }
    }

    @Test
    void missingSupervisorIsOnlyLogged() {
        List<String> log = new ArrayList<>();
        Supervisor.tellWhen(() -> true, folder.resolve("absent").toString(), log::add);
        assertThat(log).singleElement().asString().contains("cannot tell the supervisor");
    }
}
