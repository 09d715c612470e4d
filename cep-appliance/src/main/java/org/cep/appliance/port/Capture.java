package org.cep.appliance.port;

import java.util.Locale;

/** The way that frames are taken from the kernel. */
public enum Capture {
    PCAP4J,
    AF_PACKET;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
