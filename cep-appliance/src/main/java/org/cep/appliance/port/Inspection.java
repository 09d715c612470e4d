package org.cep.appliance.port;

import java.util.List;
import java.util.Optional;

/**
 * What a check-up needs to know of an interface. Looking needs no privilege and changes nothing.
 *
 * @param fitsPrp whether its driver takes the MTU that full-size PRP frames need
 * @param merging the receive offloads that are on and would merge frames
 * @param chatter how the host could be heard there, with the fix
 */
public record Inspection(
        boolean up, boolean carrier, int mtu, boolean fitsPrp, List<String> merging, Optional<String> chatter) {
    /** Empty if there is no such interface; throws a {@code Problem} if it is not Ethernet. */
    public static Optional<Inspection> of(String name) {
        return Link.find(name).map(link -> {
            link.checkEthernet();
            return new Inspection(
                    link.isUp(),
                    link.hasCarrier(),
                    link.mtu(),
                    link.maxMtu() == 0 || link.maxMtu() >= Mtu.PRP,
                    Offloads.merging(name),
                    DevicePortIsolation.flaw(name));
        });
    }

    /** Throws a {@code Problem} if this way of capturing lacks its library. */
    public static void requireLibrary(Capture capture) {
        if (capture == Capture.PCAP4J) {
            Libpcap.locate();
        }
    }
}
