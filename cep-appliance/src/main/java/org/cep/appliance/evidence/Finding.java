package org.cep.appliance.evidence;

import java.util.List;
import org.cep.core.envelope.Piece;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one frame.
 *
 * @param numbers where its pieces are in the capture
 * @param attestedKey who signed it; never present unless the signature verified
 */
record Finding(
        List<Long> numbers,
        Outcome outcome,
        @Nullable AttestedKey attestedKey,
        Contents contents,
        Piece.@Nullable Whole envelope) {}
