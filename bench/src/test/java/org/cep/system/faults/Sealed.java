package org.cep.system.faults;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Bytes;

/** An envelope as it was seen on a bus cable. */
record Sealed(Bytes frame, int keyId, long counter, boolean readable) {
    static List<Sealed> among(List<byte[]> frames) {
        List<Sealed> found = new ArrayList<>();
        Envelope envelope = new Envelope();
        for (byte[] frame : frames) {
            if (envelope.wrap(new Frame().wrap(frame, frame.length)) && envelope.wellFormed()) {
                found.add(new Sealed(Bytes.of(frame), envelope.keyId(), envelope.counter(), envelope.readable()));
            }
        }
        return found;
    }

    String nonce() {
        return keyId + "/" + counter;
    }
}
