package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.cep.host.linux.Libc;

/** An interface as the kernel path knows it. One that was unplugged comes back with another index. */
public record Adapter(String name, int index, int mtu, long address) {
    public static Optional<Adapter> find(String name) {
        return Link.find(name).map(Adapter::of);
    }

    static Adapter of(Link link) {
        return new Adapter(link.name(), link.index(), link.mtu(), link.address());
    }

    public static Optional<Adapter> find(int index) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(Link.MAX_NAME_BYTES + 1);
            return Libc.call("if_indextoname", index, name) == 0 ? Optional.empty() : find(name.getString(0));
        }
    }

    /** Unlike the promiscuous mode that a socket asks for, this outlasts the process. */
    public void setPromiscuous(boolean on) {
        LinkControl.setFlag(name, Link.IFF_PROMISC, on);
    }
}
