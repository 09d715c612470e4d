package org.cep.core.datapath;

import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import org.cep.core.bypass.Rules;
import org.cep.core.table.ForwardingTable;

/** What the control side hands to both data threads. Each value is immutable, and is replaced whole. */
public final class Snapshots {
    private volatile ForwardingTable table = ForwardingTable.EMPTY;
    private volatile CountedRules rules = CountedRules.NONE;
    private volatile int busMtu = 1500;
    private volatile int peerMtu = Integer.MAX_VALUE;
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

    int busMtu() {
        return Math.min(busMtu, peerMtu);
    }

    /** The smallest bus MTU of the peers, once one has told of its own. */
    public OptionalInt peerMtu() {
        int smallest = peerMtu;
        return smallest == Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of(smallest);
    }

    /** Keeps envelopes within what every peer can receive. */
    public void exchangeMtu(IntUnaryOperator smallestOfPeers) {
        peerMtu = smallestOfPeers.applyAsInt(busMtu);
    }

    long hostAddress() {
        return hostAddress;
    }
}
