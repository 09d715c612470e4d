package org.cep.core.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.cep.core.control.Message;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;

/** Control connections in memory, which a test can watch, cut and tamper with. */
public final class Wires {
    /** One message on its way. */
    public record Passage(Endpoint from, Endpoint to, Message message) {
        /** The message without any signature. */
        public Message content() {
            return message instanceof Message.Signed signed ? signed.content() : message;
        }
    }

    private static final int HELLO = 1;
    private static final int COUNTED = 4;

    private final LongSupplier clock;
    private final Map<Endpoint, Listener> listeners = new HashMap<>();
    private final Set<Endpoint> cut = new HashSet<>();
    private final Set<Set<Endpoint>> cutPairs = new HashSet<>();
    private final Set<List<Endpoint>> blockedCalls = new HashSet<>();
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

    /** Likewise between two hosts only. */
    public void cut(Endpoint one, Endpoint other) {
        cutPairs.add(Set.of(one, other));
    }

    /** As a firewall does: new connections in this direction get no answer. */
    public void blockCalls(Endpoint from, Endpoint to) {
        blockedCalls.add(List.of(from, to));
    }

    public void allowCalls() {
        blockedCalls.clear();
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
        if (!near.open || isCut(near.host, target) || blockedCalls.contains(List.of(near.host, target))) {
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

    private boolean isCut(Endpoint one, Endpoint other) {
        return cut.contains(one) || cut.contains(other) || cutPairs.contains(Set.copyOf(List.of(one, other)));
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
            if (open && isJoined() && bytes[0] == HELLO && bytes[1] != Message.VERSION) {
                events.add(() -> other.receive(bytes));
            } else if (open && isJoined()) {
                // An altered message keeps the tag of the one that it replaces.
                byte[] tag = Arrays.copyOf(bytes, bytes[0] == COUNTED ? 1 + Hashes.LENGTH : 0);
                Passage passage = new Passage(
                        host, other.host, Message.decode(Arrays.copyOfRange(bytes, tag.length, bytes.length)));
                passages.add(passage);
                tamper.apply(passage)
                        .forEach(message -> events.add(() -> other.receive(
                                message.write(new WireWriter().fixed(tag)).toArray())));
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
            return other != null && !isCut(host, other.host);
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
