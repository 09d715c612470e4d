package org.cep.core.wire;

/** Takes control connections. */
@FunctionalInterface
public interface Listener {
    Conversation accept(Link link, long nowNanos);
}
