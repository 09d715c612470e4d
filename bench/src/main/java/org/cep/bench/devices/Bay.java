package org.cep.bench.devices;

import org.cep.core.frame.MacAddress;

/** The addresses and names of the simulated bay, as its SCL file would give them. */
public final class Bay {
    public static final String SV_ID = "BAY1MU0101";

    public static final StreamAddress SAMPLES = new StreamAddress(
            MacAddress.parse("01:0c:cd:04:00:01"),
            MacAddress.parse("02:00:00:00:00:01"),
            StreamAddress.PRIORITY_TAG,
            0x4000);

    public static final Goose.ControlBlock TRIP = new Goose.ControlBlock(
            new StreamAddress(
                    MacAddress.parse("01:0c:cd:01:00:01"),
                    MacAddress.parse("02:00:00:00:00:02"),
                    StreamAddress.PRIORITY_TAG,
                    0x0001),
            "BAY1PROT/LLN0$GO$gcbTrip",
            "BAY1PROT/LLN0$Trip",
            "BAY1_TRIP",
            1);

    private Bay() {}
}
