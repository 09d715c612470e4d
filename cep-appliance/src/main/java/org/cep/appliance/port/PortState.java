package org.cep.appliance.port;

/**
 * One port, as of the last {@link PortPair#check}.
 *
 * @param open whether we have a socket on the interface
 * @param carrier whether the interface is up and its cable is live
 * @param heldDown whether we keep the interface down because the bus is lost
 * @param mtu the last one seen, or 1500 until then
 * @param address the interface's own MAC address as last seen, or -1 until then
 * @param kernelDrops frames that we did not read in time or failed to read, over all reopenings
 */
public record PortState(
        String name, boolean open, boolean carrier, boolean heldDown, int mtu, long address, long kernelDrops) {}
