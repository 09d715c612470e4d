package org.cep.core.table;

import java.util.List;
import org.cep.core.envelope.OpeningKey;

/** What the table is built from, of all that the peers have told us. */
public interface PeerProgress {
    /** The latest directory that this CEP held when we did, a moment ago. One that is no peer has nothing to follow. */
    long agreedSerial(long cepId);

    /** The latest directory that we have held for as long as an enforcing CEP waits for a publisher. */
    long overdueSerial();

    List<OpeningKey> keysFrom(long cepId);

    /** Of those that the peers have told of, or {@link ForwardingTable#UNKNOWN_MTU}. */
    int smallestBusMtu();
}
