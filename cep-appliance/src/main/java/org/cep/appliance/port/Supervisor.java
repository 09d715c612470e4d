package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/** Speaks sd_notify(3) to whatever started this process. The JDK has no datagram sockets in the Unix domain. */
public final class Supervisor {
    private static final short AF_UNIX = 1;
    private static final int MAX_PATH = 107;
    private static final int PATH = 2;
    private static final String READY = "READY=1";

    private Supervisor() {}

    /**
     * Waits for the condition, and then says that the service is ready.
     *
     * @param address the value of NOTIFY_SOCKET: a path, or an abstract name behind an {@code @}
     */
    public static void tellWhen(BooleanSupplier ready, @Nullable String address, Consumer<String> log) {
        if (address == null || address.isEmpty()) {
            return;
        }
        while (!ready.getAsBoolean()) {
            LockSupport.parkNanos(10_000_000);
        }
        try {
            send(address);
        } catch (Problem problem) {
            log.accept("cannot tell the supervisor at " + Text.quote(address) + " that this CEP is ready: "
                    + problem.getMessage());
        }
    }

    private static void send(String address) {
        byte[] path = address.getBytes(StandardCharsets.UTF_8);
        if (path.length > MAX_PATH || (path[0] != '/' && path[0] != '@')) {
            throw new Problem("NOTIFY_SOCKET must start with / or @ and have at most " + MAX_PATH + " bytes");
        }
        if (path[0] == '@') {
            path[0] = 0;
        }
        int socket = Libc.socket(AF_UNIX, Libc.SOCK_DGRAM);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment target = arena.allocate(PATH + path.length, 2);
            target.set(JAVA_SHORT, 0, AF_UNIX);
            MemorySegment.copy(path, 0, target, JAVA_BYTE, PATH, path.length);
            Libc.call("sendto", socket, arena.allocateFrom(READY), READY.length(), 0, target, target.byteSize());
        } finally {
            Libc.close(socket);
        }
    }
}
