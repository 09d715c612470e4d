package org.cep.core.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;

/** A control connection whose dialling end the test speaks by hand. */
public final class Caller implements Conversation {
    private final Wires wires;
    private final Link link;
    private final List<Message> heard = new ArrayList<>();
    private boolean open = true;

    Caller(Wires wires, Endpoint listener) {
        this.wires = wires;
        link = wires.dialerAt(Rig.STRANGER).dial(listener, this);
        wires.flush();
    }

    public Message.Hello hello() {
        return (Message.Hello) heard.getFirst();
    }

    /** Sends a message, and returns the last one heard after that. */
    public Message say(Message message) {
        link.send(message.encode());
        wires.flush();
        return last();
    }

    public Message last() {
        return heard.getLast();
    }

    /** Why the listener hung up. */
    public String refusal() {
        assertThat(open).as("still connected").isFalse();
        return ((Message.Refusal) last()).reason();
    }

    @Override
    public void received(byte[] message, long nowNanos) {
        heard.add(Message.decode(message));
    }

    @Override
    public void closed(String reason, long nowNanos) {
        open = false;
    }
}
