package org.cep.core.envelope;

import java.util.Locale;

/** Every reason for which a frame is dropped. */
public enum Drop implements Verdict {
    UNPROTECTED("a plain frame came from the bus, and no rule lets it in"),
    RULE("a rule says to drop it"),
    MALFORMED("the frame or its envelope is cut short, or of an unknown version"),
    UNKNOWN_SOURCE("the envelope's source address is bound to no other CEP"),
    NOT_SUBSCRIBED("the frame is meant for other devices"),
    NO_KEY("the sender has not granted the envelope's key"),
    OUT_OF_SCOPE("the key is not for this destination or stream"),
    FOREIGN_STREAM("the policy gives this stream to another publisher"),
    DUPLICATE("the plain twin of this envelope was already admitted"),
    BAD_TAG("the frame was forged or altered"),
    BAD_SIGNATURE("the tag is right, but the sender did not sign the frame"),
    REPLAY("the frame was seen before, or is older than the key's grant"),
    OUT_OF_ORDER("a later frame of its stream was already delivered"),
    INCOMPLETE("some pieces of the frame did not arrive in time"),
    UNBOUND_SOURCE("the device's source address is not bound to this CEP"),
    UNKNOWN_DESTINATION("the destination address is bound to no other CEP"),
    KEY_TIMEOUT("the destination's CEP did not take a key in time"),
    KEY_EXHAUSTED("the key reached its usage limit before it was replaced"),
    OVERLOADED("frames came faster than they could be signed or verified"),
    OVERSIZED("the frame is too long to capture, or to carry in 16 pieces"),
    SEND_FAILED("the outgoing port is down, its queue is full, or its MTU is too small"),
    KERNEL("the kernel's receive ring was full");

    private final String meaning;

    Drop(String meaning) {
        this.meaning = meaning;
    }

    /** The name in status output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String meaning() {
        return meaning;
    }
}
