package org.cep.core.keying;

import org.cep.core.envelope.StreamOrder;

/** One data thread's state for the frames of one owner and scope. It outlives keys and snapshots. */
public final class Lane {
    private final StreamOrder order = new StreamOrder();
    private int inWorker;
    private boolean used;

    public StreamOrder order() {
        return order;
    }

    /**
     * Whether the next frame must go by way of the worker, so that it overtakes none. A lane's first frame follows those of
     * any lane, since its stream may just have moved from one.
     */
    public boolean mustFollow(boolean workerBusy) {
        boolean first = !used;
        used = true;
        return inWorker > 0 || (first && workerBusy);
    }

    public void leftForWorker() {
        inWorker++;
    }

    public void cameBack() {
        inWorker--;
    }
}
