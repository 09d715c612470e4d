package org.cep.appliance.port;

/** Which frames a socket receives. */
public sealed interface Hearing {
    /** Each frame once, as it comes off the wire. */
    record Arrivals() implements Hearing {}

    /** Only what this process sends from {@link Ports#WARM_UP_SOURCE}. */
    record WarmUp() implements Hearing {}

    /** Only those that the kernel path hands over, as its socket filter with this descriptor decides. */
    record HandedOver(int filter) implements Hearing {}
}
