package org.cep.bench.lab;

import java.util.Locale;
import org.cep.appliance.port.Capture;

/** Where a CEP handles frames. The last two are the Java path, with the kernel path turned off. */
public enum DataPath {
    /** The default settings. Frames of an algorithm that the kernel path lacks are handed over to af-packet. */
    KERNEL(Capture.AF_PACKET),
    AF_PACKET(Capture.AF_PACKET),
    PCAP4J(Capture.PCAP4J);

    private final Capture capture;

    DataPath(Capture capture) {
        this.capture = capture;
    }

    /** What a CEP with the default settings takes in this user's labs. */
    public static DataPath usual() {
        return BpfFileSystem.isAllowed() ? KERNEL : AF_PACKET;
    }

    public Capture capture() {
        return capture;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
