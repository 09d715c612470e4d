package org.cep.bench.lab;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.cep.appliance.kernel.Offload;
import org.cep.appliance.port.Capture;
import org.cep.core.crypto.FrameAlgorithm;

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

    /** Those that this user's rights allow. */
    public static List<DataPath> possible() {
        return Stream.of(values())
                .filter(path -> path != KERNEL || BpfFileSystem.isAllowed())
                .toList();
    }

    /** Whether this algorithm's frames cross with no process. */
    public boolean runsInKernel(FrameAlgorithm algorithm) {
        return this == KERNEL && Offload.runs(algorithm.name());
    }

    public Capture capture() {
        return capture;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
