package org.cep.core.meter;

import java.util.concurrent.atomic.AtomicLong;
import org.cep.core.directory.Publication;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.NameRow;
import org.cep.core.table.StreamRow;

/** Something that a CEP's device has been seen to send, and when. One data thread writes, and any reads. */
final class Sighting {
    /** What was seen. */
    sealed interface Subject {}

    /** A stream that the directory has yet to learn. */
    record Unlearned(Publication publication) implements Subject {}

    /** A frame with the name of another CEP's stream. */
    record ForeignName(NameRow row, MacAddress device) implements Subject {}

    /** A frame with the address of another CEP's stream of the policy. */
    record ForeignAddress(StreamRow row, MacAddress device) implements Subject {}

    final long id;
    final Subject subject;
    final long firstNanos;
    private final AtomicLong lastNanos;

    Sighting(long id, Subject subject, long nowNanos) {
        this.id = id;
        this.subject = subject;
        firstNanos = nowNanos;
        lastNanos = new AtomicLong(nowNanos);
    }

    void repeat(long nowNanos) {
        lastNanos.setOpaque(nowNanos);
    }

    long quietNanos(long nowNanos) {
        return nowNanos - lastNanos.getOpaque();
    }
}
