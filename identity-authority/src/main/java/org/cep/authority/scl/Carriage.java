package org.cep.authority.scl;

import java.util.Locale;

/** How a control block's messages travel, if they do. */
enum Carriage {
    LAYER_2(""),
    NO_DATA_SET("has no data set, so it sends nothing and is left out"),
    GSSE("is GSSE, which is neither GOOSE nor SV, so it is left out"),
    ROUTED("is routed over UDP, so it is left out; to cross a router it needs the presets r-goose or r-sv, and igmp");

    final String warning;

    Carriage(String warning) {
        this.warning = warning;
    }

    /** From the attributes datSet and type, and the text of the Protocol element. */
    static Carriage of(String dataSet, String type, String protocol) {
        return dataSet.isEmpty()
                ? NO_DATA_SET
                : type.equalsIgnoreCase("GSSE")
                        ? GSSE
                        : protocol.toUpperCase(Locale.ROOT).startsWith("R-") ? ROUTED : LAYER_2;
    }
}
