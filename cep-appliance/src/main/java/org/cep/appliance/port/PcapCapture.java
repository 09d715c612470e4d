package org.cep.appliance.port;

import com.sun.jna.Pointer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.reflect.Constructor;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;
import org.pcap4j.core.PcapHandle;

/**
 * A {@code pcap_t}. It is activated here and then given to pcap4j, whose own builder neither closes nor returns one that
 * fails to activate: a port that is tried again every second would leak one each time.
 */
record PcapCapture(SymbolLookup functions, long address) {
    private static final int PCAP_ERRBUF_SIZE = 256;

    static PcapCapture create(SymbolLookup functions, String interfaceName) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment error = arena.allocate(PCAP_ERRBUF_SIZE);
            long name = arena.allocateFrom(interfaceName).address();
            long address = Libc.unchecked(functions.findOrThrow("pcap_create"), error, name, error.address(), 0, 0, 0);
            if (address == 0) {
                throw new Problem("libpcap: " + error.getString(0));
            }
            return new PcapCapture(functions, address);
        }
    }

    /** From here on the handle closes the capture. If there is none to return, the capture is closed already. */
    PcapHandle activate(int longestFrame, int bufferBytes, boolean promiscuous) {
        try {
            require("pcap_set_snaplen", longestFrame);
            require("pcap_set_buffer_size", bufferBytes);
            require("pcap_set_promisc", promiscuous ? 1 : 0);
            require("pcap_set_immediate_mode", 1);
            require("pcap_activate", 0);
            require("pcap_setdirection", PcapHandle.PcapDirection.IN.getValue());
            return handle();
        } catch (RuntimeException | LinkageError e) {
            call("pcap_close", address, 0);
            throw e;
        }
    }

    int descriptor() {
        return (int) call("pcap_get_selectable_fd", address, 0);
    }

    String describe(int status) {
        String detail = text(call("pcap_geterr", address, 0));
        return "libpcap: " + (detail.isEmpty() ? text(call("pcap_statustostr", status, 0)) : detail);
    }

    private PcapHandle handle() {
        try {
            Constructor<PcapHandle> wrap =
                    PcapHandle.class.getDeclaredConstructor(Pointer.class, PcapHandle.TimestampPrecision.class);
            wrap.setAccessible(true);
            return wrap.newInstance(new Pointer(address), PcapHandle.TimestampPrecision.MICRO);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof LinkageError unloadable
                    ? unloadable
                    : new LinkageError("pcap4j is not version 1.8.2", e);
        }
    }

    private void require(String function, int argument) {
        int status = (int) call(function, address, argument);
        if (status < 0) {
            throw new Problem(describe(status));
        }
    }

    private long call(String function, long first, long second) {
        return Libc.unchecked(functions.findOrThrow(function), MemorySegment.NULL, first, second, 0, 0, 0);
    }

    private static String text(long address) {
        return MemorySegment.ofAddress(address).reinterpret(PCAP_ERRBUF_SIZE).getString(0);
    }
}
