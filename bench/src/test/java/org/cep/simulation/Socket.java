package org.cep.simulation;

import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** One end of a control connection, with the limits and timeouts of the real one. */
final class Socket implements Link {
    private static final long PATIENCE = 10 * SECOND;
    private static final long RETRANSMISSION = SECOND;
    private static final int STRANGER_MESSAGES = 16;

    final ProcessRun life;
    final Host remote;
    final List<byte[]> sent = new ArrayList<>();
    private final World world;
    private @Nullable Socket other;
    private @Nullable Conversation conversation;
    private final List<Runnable> whenShut = new ArrayList<>();
private boolean dialed;
private boolean open = true;
    private boolean trusted;
    private int limit = STRANGER_LIMIT;
    private int strangerMessages;
    private long heard;
    private long lastArrival;

    private Socket(World world, ProcessRun life, Host remote) {
        this.world = world;
        this.life = life;
        this.remote = remote;
        heard = world.clock.now();
        life.sockets.add(this);
        watch();
    }

    static Dialer dialer(World world, ProcessRun life) {
        return (endpoint, conversation) -> {
            Socket socket = new Socket(world, life, world.hostAt(endpoint));
            socket.conversation = conversation;
socket.dialed = true;
            socket.transmit(socket::connect);
            return socket;
        };
    }

    @Override
    public void send(byte[] message) {
        world.keys.requireNoKeyIn(message);
        if (open) {
            sent.add(message);
            for (byte[] passed : world.controlAttacker.intercept(this, message)) {
if (world.filter.passes(this, passed)) { carry(passed); }
}
        }
    }

    @Override
    public void allow(int bytes) {
        limit = Math.max(limit, bytes);
    }

    @Override
    public void trust() {
        world.clock.require(
                !remote.equals(world.controlAttacker.host), () -> life.host + " trusts a replayed conversation");
        trusted = true;
        allow(MEMBER_LIMIT);
    }

    @Override
    public void close() {
        if (open) {
            world.clock.note(() -> this + " closes");
            shut();
            tellOther("the other end closed the connection");
        }
    }

    /** Its process is gone. */
    void abandon() {
        shut();
        if (life.host.poweredFrom <= world.clock.now()) {
            tellOther("connection reset");
        } else if (other != null && !other.trusted && life.host.equals(world.authority.host)) {
            // A CEP that awaits the authority's answer sends nothing that would draw a reset, and is not called back.
            world.paths.disturbed(life.host, remote, PATIENCE);
        }
    }

    void reset() {
        fail("connection reset");
    }

    /** A message is missing. The path is out of order until the end that dialled gives up, which it must in time. */
 void breakSilently() {
 Socket dialer = dialed ? this : other;
 if (dialer.open) {
 dialer.whenShut.add(world.paths.disturbedAtMost(life.host, remote, PATIENCE + SECOND));
 }
 }

 void stall(long duration) {
        lastArrival = Math.max(lastArrival, world.clock.now() + duration);
    }

    /** Takes a message to the other end, behind all earlier ones. */
    void carry(byte[] message) {
        transmit(() -> arrive(message));
    }

    /** Hands a message to this end, whoever it came from. */
    void receive(byte[] message) {
        if (!open || (life.host.deaf && MessageFilter.Type.ANNOUNCE.matches(message))) {
            return;
        }
        world.clock.note(() -> this + " gets " + ControlAttacker.kind(message));
        try {
            if (message.length > limit || (!trusted && ++strangerMessages > STRANGER_MESSAGES)) {
                throw new Problem("over a limit of the link");
            }
            conversation.received(message, life.nanos());
            heard = trusted ? world.clock.now() : heard;
        } catch (Problem problem) {
            fail(problem.getMessage());
        }
        life.host.afterMessage.run();
    }

    private void connect() {
        if (!open) {
            return;
        }
        if (remote.poweredFrom > world.clock.now()) {
            life.after(RETRANSMISSION, () -> transmit(this::connect));
        } else if (remote.listener == null) {
            bounce("connection refused");
        } else {
            other = new Socket(world, remote.life, life.host);
            other.other = this;
            other.conversation = remote.listener.accept(other, remote.life.nanos());
        }
    }

    private void arrive(byte[] message) {
        if (!life.isAlive() && life.host.poweredFrom > life.ended()) {
            return;
        }
        if (other.life.isAlive()) {
            other.receive(message);
        } else if (remote.poweredFrom <= world.clock.now()) {
            bounce("connection reset");
        } else if (open) {
            life.after(RETRANSMISSION, () -> carry(message));
        }
    }

    private void bounce(String reason) {
        long arrival = world.paths.arrival(remote, life.host);
        world.clock.at(other == null ? arrival : Math.max(arrival, other.lastArrival), () -> fail(reason));
    }

    private void tellOther(String reason) {
        if (other != null && other.open) {
            transmit(() -> other.fail(reason));
        }
    }

    private void transmit(Runnable arrival) {
        lastArrival = Math.max(lastArrival, world.paths.arrival(life.host, remote));
        world.clock.at(lastArrival, arrival);
    }

    private void fail(String reason) {
        if (open) {
            world.clock.note(() -> this + " fails: " + reason);
            shut();
            tellOther("the other end closed the connection");
            conversation.closed(reason, life.nanos());
        }
    }

    private void shut() {
        open = false;
        life.sockets.remove(this);
whenShut.forEach(Runnable::run);
    }

    private void watch() {
        long left = heard + PATIENCE - world.clock.now();
        if (left <= 0) {
            fail("no answer in 10 s");
        } else if (open) {
            life.after(left, this::watch);
        }
    }

    @Override
    public String toString() {
        return life.host + "'s link with " + remote;
    }
}
