package org.cep.core.bypass;

/** The port that a frame came from. */
public enum Side {
    DEVICE,
    BUS
}
