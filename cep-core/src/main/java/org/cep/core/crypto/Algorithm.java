package org.cep.core.crypto;

/** A row of the table of algorithms. */
public interface Algorithm {
    /** The name in configuration files and on the wire. */
    String name();
}
