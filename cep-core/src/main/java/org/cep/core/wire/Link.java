package org.cep.core.wire;

/** One end of a control connection, which carries whole messages in order. No method blocks or calls back. */
public interface Link {
    /** The longest message taken from a stranger. */
    int STRANGER_LIMIT = 64 << 10;

    /** The longest message taken once the other end has proved who it is. */
    int ENROLLED_LIMIT = 1 << 20;

    void send(byte[] message);

    /** Sends one message in two parts. The second may be large, and shared with other links. */
    default void send(byte[] start, byte[] rest) {
        send(new WireWriter().fixed(start).fixed(rest).toArray());
    }

    /** Raises the limit on incoming messages to at least this many bytes. */
    void allow(int bytes);

    /** The other end has proved who it is, and no longer counts against the limits on strangers. */
    void trust();

    /** Ends the connection after what was sent. The conversation hears nothing more. */
    void close();
}
