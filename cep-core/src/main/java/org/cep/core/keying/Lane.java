package org.cep.core.keying;

import org.cep.core.envelope.StreamOrder;

/** One data thread's state for the frames of one owner and scope. It outlives keys and snapshots. */
public final class Lane {
    private final StreamOrder order = new StreamOrder();
    private int inWorker;

    public StreamOrder order() {
        return order;
    }

    /** While frames are with the worker, later ones follow them there, so that none overtakes. */
    public boolean isDetoured() {
        return inWorker > 0;
    }

    public void leftForWorker() {
        inWorker++;
    }

    public void cameBack() {
        inWorker--;
    }
}
