package org.cep.core.pipeline;

import org.cep.core.bypass.Rules;
import org.cep.core.keying.KeyTable;

/** What the control side hands to both data threads. Each value is immutable, and is replaced whole. */
public final class Snapshots {
    private volatile KeyTable keys = KeyTable.EMPTY;
    private volatile CountedRules rules = CountedRules.NONE;
    private volatile int busMtu = 1500;
    private volatile long hostAddress = -1;

    public KeyTable keys() {
        return keys;
    }

    public CountedRules rules() {
        return rules;
    }

    public void setKeys(KeyTable table) {
        keys = table;
    }

    public void setRules(Rules newRules) {
        CountedRules earlier = rules;
        rules = earlier.replacedBy(newRules);
    }

    /** Describes the bus port. Frames for its address belong to the host. */
    public void setBusPort(int mtu, long address) {
        busMtu = mtu;
        hostAddress = address;
    }

    int busMtu() {
        return busMtu;
    }

    long hostAddress() {
        return hostAddress;
    }
}
