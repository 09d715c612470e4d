package org.cep.host.log;

import java.io.IOException;

/** One place that takes events. Its text names it in the log. */
@FunctionalInterface
interface Destination {
    void write(Event event, String time, String json) throws IOException;
}
