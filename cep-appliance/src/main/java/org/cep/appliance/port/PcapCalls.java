package org.cep.appliance.port;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.pcap4j.core.PcapHandle;

/**
 * The two per-frame calls, made on pcap4j's own bindings beneath {@link PcapHandle}. Its public readers allocate
 * native memory for every frame, which leaves the collector references to process in its pauses; they also build a
 * timestamp and an array, and an empty read or a full queue costs an exception. The names are those of pcap4j 1.8.2.
 */
final class PcapCalls {
    private static final MethodHandle POINTER;
    private static final MethodHandle NEXT;
    private static final MethodHandle SEND;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(PcapHandle.class, MethodHandles.lookup());
            Class<?> bindings = lookup.findClass("org.pcap4j.core.NativeMappings");
            POINTER = lookup.findGetter(PcapHandle.class, "handle", Pointer.class);
            NEXT = lookup.findStatic(
                    bindings,
                    "pcap_next_ex",
                    MethodType.methodType(
                            int.class, Pointer.class, PointerByReference.class, PointerByReference.class));
            SEND = lookup.findStatic(
                    bindings,
                    "pcap_sendpacket",
                    MethodType.methodType(int.class, Pointer.class, byte[].class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("pcap4j is not version 1.8.2", e);
        }
    }

    private PcapCalls() {}

    static Pointer pointer(PcapHandle handle) {
        try {
            return (Pointer) POINTER.invokeExact(handle);
        } catch (Throwable e) {
            throw new IllegalStateException("a call into pcap4j failed", e);
        }
    }

    /** Returns 1 for a frame, 0 for none, and less for an error. */
    static int next(Pointer pcap, PointerByReference header, PointerByReference data) {
        try {
            return (int) NEXT.invokeExact(pcap, header, data);
        } catch (Throwable e) {
            throw new IllegalStateException("a call into pcap4j failed", e);
        }
    }

    static boolean send(Pointer pcap, byte[] frame, int length) {
        try {
            return (int) SEND.invokeExact(pcap, frame, length) == 0;
        } catch (Throwable e) {
            throw new IllegalStateException("a call into pcap4j failed", e);
        }
    }
}
