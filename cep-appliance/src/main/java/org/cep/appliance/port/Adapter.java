package org.cep.appliance.port;

import java.util.Optional;

/** An interface as nftables knows it. One that was unplugged comes back with another index. */
public record Adapter(String name, int index) {
    public static Optional<Adapter> find(String name) {
        return Link.find(name).map(link -> new Adapter(link.name(), link.index()));
    }

    /** Unlike the promiscuous mode that a socket asks for, this outlasts the process. */
    public void setPromiscuous(boolean on) {
        LinkControl.setFlag(name, Link.IFF_PROMISC, on);
    }
}
