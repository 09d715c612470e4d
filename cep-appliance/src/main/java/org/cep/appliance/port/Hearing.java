package org.cep.appliance.port;

/** Which frames a socket receives. The kernel path hands a frame over by sending it round again with a mark. */
public enum Hearing {
    /** Each frame once, as it comes off the wire. */
    ARRIVALS,
    /** Only those that the kernel path hands over. */
    HANDED_OVER,
    /** Only what this process sends from {@link Ports#WARM_UP_SOURCE}. */
    WARM_UP
}
