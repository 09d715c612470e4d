package org.cep.host.log;

import java.io.IOException;

/** One place that takes events. Its text names it in the log. */
@FunctionalInterface
interface Destination {
    /** The sequence starts at 1, and counts the events that were missed too. */
    void write(Event event, String time, long sequence, String json) throws IOException;

    default void close() throws IOException {}
}
