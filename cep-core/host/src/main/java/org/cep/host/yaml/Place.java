package org.cep.host.yaml;

import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** A line of a file, counted from 1. */
record Place(String file, int line) {
    Problem problem(String cause) {
        return new Problem(Text.printable(file + ":" + line + ": " + cause));
    }
}
