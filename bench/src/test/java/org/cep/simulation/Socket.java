package org.cep.simulation;

import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** One end of a control connection, with the limits and timeouts of the real one. */
final class Socket implements Link {
    private static final long TIMEOUT = 10 * SECOND;
    private static final long RETRANSMISSION = SECOND;
    private static final int STRANGER_MESSAGES = 16;

    final ProcessRun run;
    final Host remote;
    final List<byte[]> sent = new ArrayList<>();
    private final Simulation simulation;
    private @Nullable Socket other;
    private @Nullable Conversation conversation;
    private final List<Runnable> whenShut = new ArrayList<>();
    private final List<byte[]> sentCounted = new ArrayList<>();
    private int receivedCounted;
    private boolean dialed;
    private boolean open = true;
    private boolean trusted;
    private int limit = STRANGER_LIMIT;
    private int strangerMessages;
    private long heard;
    private long lastArrival;

    private Socket(Simulation simulation, ProcessRun run, Host remote) {
        this.simulation = simulation;
        this.run = run;
        this.remote = remote;
        heard = simulation.clock.now();
        run.sockets.add(this);
        watch();
    }

    static Dialer dialer(Simulation simulation, ProcessRun run) {
        return (endpoint, conversation) -> {
            Socket socket = new Socket(simulation, run, simulation.hostAt(endpoint));
            socket.conversation = conversation;
            socket.dialed = true;
            socket.transmit(socket::connect);
            return socket;
        };
    }

    @Override
    public void send(byte[] message) {
        simulation.keys.requireNoKeyIn(message);
        if (open) {
            sent.add(message);
            if (MessageFilter.isCounted(message)) {
                sentCounted.add(message);
            }
            for (byte[] passed : simulation.controlAttacker.intercept(this, message)) {
                if (simulation.filter.passes(this, passed)) {
                    carry(passed);
                }
            }
        }
    }

    @Override
    public void allow(int bytes) {
        limit = Math.max(limit, bytes);
    }

    @Override
    public void trust() {
        simulation.clock.require(
                !remote.equals(simulation.controlAttacker.host), () -> run.host + " trusts a replayed conversation");
        trusted = true;
        allow(ENROLLED_LIMIT);
    }

    @Override
    public void close() {
        if (open) {
            simulation.clock.note(() -> this + " closes");
            shut();
            tellOther("the other end closed the connection");
        }
    }

    /** Its process is gone. */
    void processEnded() {
        shut();
        if (run.host.poweredFrom <= simulation.clock.now()) {
            tellOther("connection reset");
        } else if (other != null && !other.trusted && run.host.equals(simulation.authority.host)) {
            // A CEP that awaits the authority's answer sends nothing that would draw a reset, and is not called back.
            simulation.paths.disturbed(run.host, remote, TIMEOUT);
        }
    }

    void reset() {
        fail("connection reset");
    }

    /** A message is missing. The path is out of order until the end that dialled gives up, which it must in time. */
    void breakSilently() {
        Socket dialer = dialed ? this : other;
        if (dialer.open) {
            dialer.whenShut.add(simulation.paths.disturbedAtMost(run.host, remote, TIMEOUT + SECOND));
        }
    }

    void stall(long duration) {
        lastArrival = Math.max(lastArrival, simulation.clock.now() + duration);
    }

    /** Takes a message to the other end, behind all earlier ones. */
    void carry(byte[] message) {
        transmit(() -> arrive(message));
    }

    /** Hands a message to this end, whoever it came from. */
    void receive(byte[] message) {
        if (!open || (run.host.ignoresAnnouncements && MessageFilter.Type.ANNOUNCE.matches(message))) {
            return;
        }
        simulation.clock.note(() -> this + " gets " + ControlAttacker.kind(message));
        try {
            if (message.length > limit || (!trusted && ++strangerMessages > STRANGER_MESSAGES)) {
                throw new Problem("over a limit of the link");
            }
            conversation.received(message, run.nanos());
            requireInSequence(message);
            heard = trusted ? simulation.clock.now() : heard;
        } catch (Problem problem) {
            fail(problem.getMessage());
        }
        run.host.afterMessage.run();
    }

    /** A counted message is accepted only if it is the very next that the other end sent. */
    private void requireInSequence(byte[] message) {
        if (MessageFilter.isCounted(message) && !run.host.equals(simulation.controlAttacker.host)) {
            int index = receivedCounted++;
            simulation.clock.require(
                    index < other.sentCounted.size() && Arrays.equals(message, other.sentCounted.get(index)),
                    () -> this + " goes on after a message was lost, added or moved");
        }
    }

    private void connect() {
        if (!open) {
            return;
        }
        if (remote.poweredFrom > simulation.clock.now()) {
            run.after(RETRANSMISSION, () -> transmit(this::connect));
        } else if (remote.listener == null) {
            failFromRemote("connection refused");
        } else {
            other = new Socket(simulation, remote.run, run.host);
            other.other = this;
            other.conversation = remote.listener.accept(other, remote.run.nanos());
        }
    }

    private void arrive(byte[] message) {
        if (!run.isAlive() && run.host.poweredFrom > run.ended()) {
            return;
        }
        if (other.run.isAlive()) {
            other.receive(message);
        } else if (remote.poweredFrom <= simulation.clock.now()) {
            failFromRemote("connection reset");
        } else if (open) {
            run.after(RETRANSMISSION, () -> carry(message));
        }
    }

    private void failFromRemote(String reason) {
        long arrival = simulation.paths.arrival(remote, run.host);
        simulation.clock.at(other == null ? arrival : Math.max(arrival, other.lastArrival), () -> fail(reason));
    }

    private void tellOther(String reason) {
        if (other != null && other.open) {
            transmit(() -> other.fail(reason));
        }
    }

    private void transmit(Runnable arrival) {
        lastArrival = Math.max(lastArrival, simulation.paths.arrival(run.host, remote));
        simulation.clock.at(lastArrival, arrival);
    }

    private void fail(String reason) {
        if (open) {
            simulation.clock.note(() -> this + " fails: " + reason);
            shut();
            tellOther("the other end closed the connection");
            conversation.closed(reason, run.nanos());
        }
    }

    private void shut() {
        open = false;
        run.sockets.remove(this);
        whenShut.forEach(Runnable::run);
    }

    private void watch() {
        long left = heard + TIMEOUT - simulation.clock.now();
        if (left <= 0) {
            fail("no answer in 10 s");
        } else if (open) {
            run.after(left, this::watch);
        }
    }

    @Override
    public String toString() {
        return run.host + "'s link with " + remote;
    }
}
