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
    private final World world;
    private final List<Socket> overheard = new ArrayList<>();
    private int countdown = -1;

    ControlAttacker(World world, Host host) {
        this.world = world;
        this.host = host;
    }

    static String kind(byte[] bytes) {
        try {
            Message message = Message.decode(
                    bytes.length > 33 && bytes[0] == 4 ? Arrays.copyOfRange(bytes, 33, bytes.length) : bytes);
            return (message instanceof Message.Signed signed ? signed.content() : message)
                    .getClass()
                    .getSimpleName();
        } catch (Problem problem) {
            return "garbage";
        }
    }

    /** Tampers with one of the next few messages. */
    void lieInWait() {
        countdown = world.dice.below(12);
    }

    void giveUp() {
        countdown = -1;
    }

    /** What arrives in place of this message. */
    List<byte[]> intercept(Socket from, byte[] message) {
        if (from.sent.size() == 1) {
            overheard.add(from);
        }
        if (from.remote.equals(world.authority.host)) {
            world.clock.require(
                    from.life.host.equals(host) || !MessageFilter.Type.GRANT.matches(message),
                    () -> from + " carries a grant");
        }
        if (countdown < 0 || countdown-- > 0) {
            return List.of(message);
        }
        SeededRandom dice = world.dice;
        long hold = dice.spread(10 * MILLI, 2 * SECOND);
        world.paths.disturbed(from.life.host, from.remote, hold);
        world.clock.after(hold, from::reset);
        int trick = dice.below(7);
        world.clock.note(() -> "FAULT trick " + trick + " on the " + kind(message) + " from " + from);
        return switch (trick) {
            case 0 -> List.of(message, message);
            case 1 -> List.of(dice.pick(dice.pick(overheard).sent), message);
            case 2 -> List.of(splice(message));
            case 3 -> {
                from.life.after(MILLI, () -> from.receive(message));
                yield List.of();
            }
            case 4 ->
                List.of(Arrays.copyOf(message, dice.oneIn(4) ? Link.STRANGER_LIMIT + 1 : dice.below(message.length)));
            case 5 -> List.of();
            default -> {
                byte[] altered = message.clone();
                altered[dice.below(altered.length)] ^= (byte) (1 << dice.below(8));
                yield List.of(altered);
            }
        };
    }

    /** Says on a connection of its own all that one end of another said. That excuses nothing. */
    void replayConversation() {
        world.dice.any(overheard).ifPresent(model -> {
            Host target = world.dice.oneIn(4) ? model.life.host : model.remote;
            List<byte[]> script = List.copyOf(model.sent);
            ProcessRun life = host.life != null ? host.life : new ProcessRun(world.clock, world.dice, host);
            world.clock.note(() -> "FAULT replaying " + model + " to " + target);
            Parrot parrot = new Parrot(script);
            parrot.socket = (Socket) Socket.dialer(world, life).dial(target.endpoint, parrot);
        });
    }

    /** A message of the same kind from any connection. */
    private byte[] splice(byte[] message) {
        return world.dice.pick(overheard.stream()
                .flatMap(socket -> socket.sent.stream())
                .filter(old -> old[0] == message[0] && (old[0] != 0 || old[1] == message[1]))
                .toList());
    }

    /** Answers the hello with its whole script. */
    private static final class Parrot implements Conversation {
        private List<byte[]> script;
        private @Nullable Socket socket;

        Parrot(List<byte[]> script) {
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
