package org.cep.core.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.cep.core.control.Message;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;

/** Control connections in memory, which a test can watch, cut and tamper with. */
public final class Wires {
    /** One message on its way. */
    public record Passage(Endpoint from, Endpoint to, Message message) {
        /** The message without any signature. */
        public Message content() {
            return message instanceof Message.Signed signed ? signed.content() : message;
        }
    }

    private final LongSupplier clock;
    private final Map<Endpoint, Listener> listeners = new HashMap<>();
    private final Set<Endpoint> cut = new HashSet<>();
    private final List<End> ends = new ArrayList<>();
    private final Queue<Runnable> events = new ArrayDeque<>();
    private final List<Passage> passages = new ArrayList<>();
    private final List<String> complaints = new ArrayList<>();
    private Function<Passage, List<Message>> tamper = passage -> List.of(passage.message);

    Wires(LongSupplier clock) {
        this.clock = clock;
    }

    public void listen(Endpoint endpoint, Listener listener) {
        listeners.put(endpoint, listener);
    }

    public Dialer dialerAt(Endpoint source) {
        return (target, conversation) -> {
            End near = new End(source);
            near.conversation = conversation;
            events.add(() -> connect(near, target));
            return near;
        };
    }

    /** Whatever is sent to or from this host is lost, and nobody is told. */
    public void cut(Endpoint host) {
        cut.add(host);
    }

    public void mend(Endpoint host) {
        cut.remove(host);
    }

    /** The process at this address has died. */
    public void kill(Endpoint host) {
        listeners.remove(host);
        ends.stream().filter(end -> end.host.equals(host)).forEach(End::close);
    }

    /** Says what arrives in place of each message from now on. */
    public void tamper(Function<Passage, List<Message>> replacement) {
        tamper = replacement;
    }

    /** The messages of this kind that were sent so far. */
    public List<Passage> sent(Class<? extends Message> kind) {
        return passages.stream()
                .filter(passage -> kind.isInstance(passage.content()))
                .toList();
    }

    /** The reasons for which conversations ended their links. */
    public List<String> complaints() {
        return complaints;
    }

    /** Delivers messages until none is under way. */
    public void flush() {
        for (int turns = 0; !events.isEmpty(); turns++) {
            assertThat(turns).as("messages with no time passing").isLessThan(10_000);
            events.remove().run();
        }
    }

    private void connect(End near, Endpoint target) {
        if (!near.open || cut.contains(near.host) || cut.contains(target)) {
            return;
        }
        if (!listeners.containsKey(target)) {
            near.fail("connection refused");
            return;
        }
        End far = new End(target);
        far.other = near;
        near.other = far;
        far.conversation = listeners.get(target).accept(far, clock.getAsLong());
    }

    private final class End implements Link {
        final Endpoint host;
        Conversation conversation;
        End other;
        boolean open = true;

        End(Endpoint host) {
            this.host = host;
            ends.add(this);
        }

        @Override
        public void send(byte[] bytes) {
            if (open && isJoined()) {
                Passage passage = new Passage(host, other.host, Message.decode(bytes));
                passages.add(passage);
                tamper.apply(passage).forEach(message -> events.add(() -> other.receive(message.encode())));
            }
        }

        @Override
        public void allow(int bytes) {}

        @Override
        public void trust() {}

        @Override
        public void close() {
            if (open && isJoined()) {
                events.add(() -> other.fail("the other end closed the connection"));
            }
            open = false;
        }

        boolean isJoined() {
            return other != null && !cut.contains(host) && !cut.contains(other.host);
        }

        void receive(byte[] bytes) {
            try {
                if (open) {
                    conversation.received(bytes, clock.getAsLong());
                }
            } catch (Problem problem) {
                complaints.add(problem.getMessage());
                fail(problem.getMessage());
            }
        }

        void fail(String reason) {
            if (open) {
                close();
                conversation.closed(reason, clock.getAsLong());
            }
        }
    }
}
