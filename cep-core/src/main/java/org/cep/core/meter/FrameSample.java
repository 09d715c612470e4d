package org.cep.core.meter;

import java.util.Optional;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Bytes;

/**
 * Like frames that met the same fate, as counted at one moment.
 *
 * @param id the same in every reading, for as long as the frames keep coming
 * @param bytes the first of them, cut to {@link FrameSamples#MAX_BYTES}; out of its envelope, if that could be read
 * @param length that frame's whole length
 * @param protocol the IP protocol, or {@link Frame#ABSENT}
 * @param port the lower of the TCP or UDP ports, or {@link Frame#ABSENT}
 * @param spared why an enforcing CEP would have dropped them, if only the stage let them by
 */
public record FrameSample(
        long id,
        Bytes bytes,
        int length,
        int protocol,
        int port,
        Verdict verdict,
        Optional<Drop> spared,
        long count,
        long firstNanos,
        long lastNanos) {
    public Frame frame() {
        return new Frame().wrap(bytes.array(), bytes.length());
    }
}
