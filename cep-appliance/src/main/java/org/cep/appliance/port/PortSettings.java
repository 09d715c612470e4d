package org.cep.appliance.port;

import java.util.OptionalInt;

/**
 * The two interfaces and how to use them.
 *
 * @param followLink whether loss of the bus link is passed on to the device
 * @param offload whether to use the kernel path where it loads
 * @param deviceMegabits the speed in Mbit/s, where it is lower than the interface reports; likewise for the bus
 */
public record PortSettings(
        String device,
        String bus,
        Capture capture,
        boolean followLink,
        boolean offload,
        OptionalInt deviceMegabits,
        OptionalInt busMegabits) {
    /** At the speeds that the interfaces report. */
    public PortSettings(String device, String bus, Capture capture, boolean followLink) {
        this(device, bus, capture, followLink, true, OptionalInt.empty(), OptionalInt.empty());
    }
}
