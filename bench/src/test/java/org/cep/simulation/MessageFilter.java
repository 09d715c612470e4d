package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.SECOND;
import static org.cep.simulation.Clock.show;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.crypto.Hashes;
import org.jspecify.annotations.Nullable;

/** A relay on the control network that singles out one type of message, counted or not, and lets all others pass. */
final class MessageFilter {
    /** The types that are sent often enough to be worth waiting for, with their numbers on the wire. */
    enum Type {
        HELLO(1),
        BEAT(3),
        ANNOUNCE(16),
        WANT(17),
        UPDATE(18),
        SUCCESSOR(21),
        REQUEST(32),
        OFFER(33),
        GRANT(34),
        CONFIRM(35),
        SUBSCRIBE(50),
        WELCOME(51);

        private final int number;

        Type(int number) {
            this.number = number;
        }

        boolean matches(byte[] message) {
            int at = isCounted(message) ? COUNTED_CONTENT : 0;
            return message.length > at + 1 && message[message[at] == SIGNED ? at + 1 : at] == number;
        }
    }

    private enum Action {
        DROP,
        /** Holds the message, and all that follow it. */
        STALL,
        /** Holds the message, and lets those that follow go first. */
        REORDER
    }

    /** With no {@code other}, it is between one host and every other. */
    private record Rule(Host host, @Nullable Host other, Type type, Action action, long delay, long until) {
        boolean covers(Host one, Host two) {
            return host.equals(one) && (other == null || other.equals(two));
        }
    }

    static final int COUNTED_CONTENT = 1 + Hashes.LENGTH;
    private static final int COUNTED = 4;
    private static final int SIGNED = 0;

    private final Simulation simulation;
    private final List<Rule> rules = new ArrayList<>();

    MessageFilter(Simulation simulation) {
        this.simulation = simulation;
    }

    static boolean isCounted(byte[] message) {
        return message.length > COUNTED_CONTENT && message[0] == COUNTED;
    }

    void add(Host host, @Nullable Host other, Type type, long duration) {
        SeededRandom random = simulation.random;
        Action action = random.oneIn(2) ? Action.DROP : random.pick(List.of(Action.STALL, Action.REORDER));
        long delay = random.oneIn(2) ? random.between(SECOND, 5 * SECOND) : random.spread(5 * MILLI, SECOND);
        rules.add(new Rule(host, other, type, action, delay, simulation.clock.now() + duration));
        simulation.clock.note(() -> "FAULT " + rules.getLast() + " for " + show(duration));
    }

    /** Returns whether the message goes on its way now. */
    boolean passes(Socket from, byte[] message) {
        Host sender = from.run.host;
        for (Rule rule : rules) {
            long left = rule.until - simulation.clock.now();
            if (left > 0
                    && rule.type.matches(message)
                    && (rule.covers(sender, from.remote) || rule.covers(from.remote, sender))) {
                simulation.count("control messages singled out");
                simulation.clock.note(() -> rule.action + " the " + rule.type + " from " + from);
                long delay = Math.min(rule.delay, left);
                if (rule.action == Action.STALL) {
                    from.stall(delay);
                    simulation.paths.disturbed(sender, from.remote, delay);
                    return true;
                }
                from.breakSilently();
                if (rule.action == Action.REORDER) {
                    from.run.after(delay, () -> from.carry(message));
                }
                return false;
            }
        }
        return true;
    }
}
