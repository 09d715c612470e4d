package org.cep.core.bypass;

/** What a rule does with the frames that it matches. */
public enum Action {
    BYPASS,
    PROTECT,
    DROP,
    /** A bypass that the kernel carries out, so the pipeline only counts the frame. See {@link KernelShare}. */
    KERNEL
}
