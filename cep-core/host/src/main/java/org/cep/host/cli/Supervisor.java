package org.cep.host.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.linux.Libc;

/** Speaks sd_notify(3) to whatever started this process: once when it is ready, and then while it is alive. */
public final class Supervisor {
    private static final short AF_UNIX = 1;

    private static final int MAX_PATH = 107;
    private static final int PATH = 2;
    private static final int BEATS_PER_PERIOD = 4;

    private final String address;
    private final long beatNanos;
    private final Consumer<String> log;
    private boolean failing;

    Supervisor(Map<String, String> environment, Consumer<String> log) {
        this.log = log;
        address = environment.getOrDefault("NOTIFY_SOCKET", "");
        String micros = environment.getOrDefault("WATCHDOG_USEC", "");
        String pid = environment.get("WATCHDOG_PID");
        boolean ours =
                pid == null || pid.equals(Long.toString(ProcessHandle.current().pid()));
        beatNanos = ours && micros.matches("\\d{1,15}") ? Long.parseLong(micros) * 1000 / BEATS_PER_PERIOD : 0;
    }

    /**
     * Starts a thread for the purpose, if there is a supervisor.
     *
     * @param alive asked before each beat of the watchdog; it may block, which withholds the beat
     */
    public static void attend(BooleanSupplier ready, BooleanSupplier alive, Consumer<String> log) {
        Supervisor supervisor = new Supervisor(System.getenv(), log);
        if (!supervisor.address.isEmpty()) {
            Thread.ofPlatform().name("supervisor").daemon().start(() -> supervisor.serve(ready, alive));
        }
    }

    /** Returns if there is no watchdog to feed, or on an interrupt. */
    void serve(BooleanSupplier ready, BooleanSupplier alive) {
        while (!ready.getAsBoolean()) {
            LockSupport.parkNanos(10_000_000);
        }
        tell("READY=1");
        while (beatNanos > 0 && !Thread.interrupted()) {
            if (alive.getAsBoolean()) {
                tell("WATCHDOG=1");
            }
            LockSupport.parkNanos(beatNanos);
        }
    }

    private void tell(String state) {
        try {
            send(state);
            failing = false;
        } catch (Problem problem) {
            if (!failing) {
                log.accept("cannot tell the supervisor at " + Text.quote(address) + " " + state + ": "
                        + problem.getMessage());
            }
            failing = true;
        }
    }

    /** The JDK has no datagram sockets in the Unix domain. */
    private void send(String state) {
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
            Libc.call("sendto", socket, arena.allocateFrom(state), state.length(), 0, target, target.byteSize());
        } catch (Libc.Refusal refusal) {
            throw new Problem("no socket there takes this process's messages", refusal);
        } finally {
            Libc.close(socket);
        }
    }
}
