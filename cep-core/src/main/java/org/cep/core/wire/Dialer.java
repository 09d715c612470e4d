package org.cep.core.wire;

/** Makes control connections. */
@FunctionalInterface
public interface Dialer {
    /** Returns at once; the conversation hears later how it went. */
    Link dial(Endpoint endpoint, Conversation conversation);
}
