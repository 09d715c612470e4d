package org.cep.appliance.port;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Finds libpcap for pcap4j, whose default name for it is a link that only the development package installs. */
public final class Libpcap {
    private static final String NAME_PROPERTY = "org.pcap4j.core.pcapLibName";
    private static final List<String> NAMES = List.of("libpcap.so.0.8", "libpcap.so.1", "libpcap.so");

    private Libpcap() {}

    /** Tells pcap4j the library's name and returns it. */
    public static String locate() {
        String chosen = System.getProperty(NAME_PROPERTY);
        List<String> names = chosen == null ? NAMES : List.of(chosen);
        for (String name : names) {
            if (loads(name)) {
                System.setProperty(NAME_PROPERTY, name);
                return name;
            }
        }
        throw new Problem("libpcap was not found (as " + Text.printable(String.join(", ", names))
                + "). Install it (apt-get install libpcap0.8), or set 'capture: af-packet', which needs no library.");
    }

    private static boolean loads(String name) {
        try {
            return SymbolLookup.libraryLookup(name, Arena.global())
                    .find("pcap_set_immediate_mode")
                    .isPresent();
        } catch (IllegalArgumentException absent) {
            return false;
        }
    }
}
