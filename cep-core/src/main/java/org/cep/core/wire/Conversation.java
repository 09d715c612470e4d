package org.cep.core.wire;

/** What happens on one {@link Link}. The listening end always speaks first. */
public interface Conversation {
    /** Throwing a {@link Problem} ends the link, with its message as the reason given to {@link #closed}. */
    void received(byte[] message, long nowNanos);

    /** The link could not be made, or has ended other than by {@link Link#close}. */
    void closed(String reason, long nowNanos);
}
