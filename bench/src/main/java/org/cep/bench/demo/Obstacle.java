package org.cep.bench.demo;

import org.cep.core.frame.Frame;

/** Why a frame of a capture is not sent. */
enum Obstacle {
    TOO_SHORT("too short to hold an Ethernet header and its tag"),
    TOO_LONG("longer than " + Frame.MAX_LENGTH + " bytes; the capturing host had probably merged TCP segments"),
    BAD_ADDRESS("an address is zero, or the source is a group address, so no switch would pass it"),
    PAUSE("sent to the pause address, which ends at the first port that it meets"),
    SAME_SIDE("both hosts had to go behind the same CEP, so it would never cross the bus"),
    TOO_MANY_HOSTS("the two CEPs already have " + Placement.MAX_DEVICES + " device addresses each"),
    ABANDONED("the replay was given up, because frames kept failing to arrive");

    private final String meaning;

    Obstacle(String meaning) {
        this.meaning = meaning;
    }

    public String meaning() {
        return meaning;
    }
}
