package org.cep.core.envelope;

/** What became of a frame. */
public sealed interface Verdict permits Passed, Drop {}
