package org.cep.simulation;

import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/** A device, and the place in its cable where one CEP after another may sit. */
final class Bay {
    final int index;
    final String name;
    final MacAddress device;

    @Nullable
    Cep cep;

    int installed;

    /** Whether the device is plugged straight into the bus. */
    boolean bare;

    Bay(int index) {
        this.index = index;
        name = String.valueOf((char) ('A' + index));
        device = new MacAddress(0x0200_0000_0001L + index);
    }

    @Override
    public String toString() {
        return name;
    }
}
