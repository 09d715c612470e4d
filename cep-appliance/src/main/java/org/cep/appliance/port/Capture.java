package org.cep.appliance.port;

/** The way that frames are taken from the kernel. */
public enum Capture {
    PCAP4J("pcap4j"),
    AF_PACKET("af-packet");

    private final String label;

    Capture(String label) {
        this.label = label;
    }

    @Override
    public String toString() {
        return label;
    }
}
