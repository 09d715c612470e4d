package org.cep.appliance.port;

/**
 * The two interfaces and how to use them.
 *
 * @param followLink whether loss of the bus link is passed on to the device
 */
public record PortSettings(String device, String bus, Capture capture, boolean followLink) {}
