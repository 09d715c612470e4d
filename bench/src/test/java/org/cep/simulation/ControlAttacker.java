package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** Sits on the control network with no key: records, replays, splices, reflects and alters messages. */
final class ControlAttacker {
    final Host host;
    private final Simulation simulation;
    private final List<Socket> recorded = new ArrayList<>();
    private int countdown = -1;

    ControlAttacker(Simulation simulation, Host host) {
        this.simulation = simulation;
        this.host = host;
    }

    static String kind(byte[] bytes) {
        try {
            Message message = Message.decode(
                    MessageFilter.isCounted(bytes)
                            ? Arrays.copyOfRange(bytes, MessageFilter.COUNTED_CONTENT, bytes.length)
                            : bytes);
            return (message instanceof Message.Signed signed ? signed.content() : message)
                    .getClass()
                    .getSimpleName();
        } catch (Problem problem) {
            return "garbage";
        }
    }

    /** Tampers with one of the next few messages. */
    void tamperSoon() {
        countdown = simulation.random.below(12);
    }

    void stop() {
        countdown = -1;
    }

    /** What arrives in place of this message. */
    List<byte[]> intercept(Socket from, byte[] message) {
        if (from.sent.size() == 1) {
            recorded.add(from);
        }
        if (from.remote.equals(simulation.authority.host)) {
            simulation.clock.require(
                    from.run.host.equals(host) || !MessageFilter.Type.GRANT.matches(message),
                    () -> from + " carries a grant");
        }
        if (countdown < 0 || countdown-- > 0) {
            return List.of(message);
        }
        SeededRandom random = simulation.random;
        long hold = random.spread(10 * MILLI, 2 * SECOND);
        simulation.paths.disturbed(from.run.host, from.remote, hold);
        simulation.clock.after(hold, from::reset);
        int trick = random.below(7);
        simulation.clock.note(() -> "FAULT trick " + trick + " on the " + kind(message) + " from " + from);
        return switch (trick) {
            case 0 -> List.of(message, message);
            case 1 -> List.of(random.pick(random.pick(recorded).sent), message);
            case 2 -> List.of(splice(message));
            case 3 -> {
                from.run.after(MILLI, () -> from.receive(message));
                yield List.of();
            }
            case 4 ->
                List.of(Arrays.copyOf(
                        message, random.oneIn(4) ? Link.STRANGER_LIMIT + 1 : random.below(message.length)));
            case 5 -> List.of();
            default -> {
                byte[] altered = message.clone();
                altered[random.below(altered.length)] ^= (byte) (1 << random.below(8));
                yield List.of(altered);
            }
        };
    }

    /** Says on a connection of its own all that one end of another said. That excuses nothing. */
    void replayConversation() {
        simulation.random.any(recorded).ifPresent(model -> {
            Host target = simulation.random.oneIn(4) ? model.run.host : model.remote;
            List<byte[]> script = List.copyOf(model.sent);
            ProcessRun run = host.run != null ? host.run : new ProcessRun(simulation.clock, simulation.random, host);
            simulation.clock.note(() -> "FAULT replaying " + model + " to " + target);
            Replayer replayer = new Replayer(script);
            replayer.socket = (Socket) Socket.dialer(simulation, run).dial(target.endpoint, replayer);
        });
    }

    /** A message of the same kind from any connection. */
    private byte[] splice(byte[] message) {
        return simulation.random.pick(recorded.stream()
                .flatMap(socket -> socket.sent.stream())
                .filter(old -> old[0] == message[0] && (old[0] != 0 || old[1] == message[1]))
                .toList());
    }

    /** Answers the hello with its whole script. */
    private static final class Replayer implements Conversation {
        private List<byte[]> script;
        private @Nullable Socket socket;

        Replayer(List<byte[]> script) {
            this.script = script;
        }

        @Override
        public void received(byte[] message, long nowNanos) {
            script.forEach(socket::carry);
            script = List.of();
        }

        @Override
        public void closed(String reason, long nowNanos) {}
    }
}
