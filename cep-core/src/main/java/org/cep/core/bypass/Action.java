package org.cep.core.bypass;

/** What a rule does with the frames that it matches. */
public enum Action {
    BYPASS,
    PROTECT,
    DROP
}
