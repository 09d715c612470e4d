package org.cep.host.capture;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file format, positioned between two records. */
sealed interface Format permits Pcap, Pcapng {
    @Nullable
    CapturedFrame next() throws IOException;
}
