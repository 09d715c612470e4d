package org.cep.simulation;

import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Listener;
import org.jspecify.annotations.Nullable;

/** A machine on the control network. */
final class Host {
    final int index;
    final Endpoint endpoint;
    String name;

    @Nullable
    ProcessRun run;

    @Nullable
    Listener listener;

    /** Until then it answers nothing, not even with a reset. */
    long poweredFrom;

    /** A stolen CEP is patched to ignore the directory that revokes it. */
    boolean ignoresAnnouncements;

    /** Runs each time that its process has handled a control message. */
    Runnable afterMessage = () -> {};

    Host(int index, String name) {
        this.index = index;
        this.name = name;
        endpoint = new Endpoint("192.0.2." + (index + 1), 61851);
    }

    /** Ends its process. A kernel that lives on tells the other ends; after a power cut they are left half open. */
    void stop(long newPoweredFrom) {
        poweredFrom = newPoweredFrom;
        listener = null;
        if (run != null) {
            run.end();
            run = null;
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
