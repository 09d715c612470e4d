package org.cep.core.datapath;

import org.cep.core.bypass.Rules;
import org.cep.core.frame.Frame;
import org.cep.core.table.ForwardingTable;

/** What the control side hands to both data threads. Each value is immutable, and is replaced whole. */
public final class Snapshots {
    private volatile ForwardingTable table = ForwardingTable.EMPTY;
    private volatile CountedRules rules = CountedRules.NONE;
    private volatile int busMtu = Frame.STANDARD_MTU;

    private volatile long hostAddress = -1;

    public ForwardingTable table() {
        return table;
    }

    public CountedRules rules() {
        return rules;
    }

    public void setTable(ForwardingTable newTable) {
        table = newTable;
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

    public int busMtu() {
        return busMtu;
    }

    long hostAddress() {
        return hostAddress;
    }
}
