/**
 * Whole CEPs and the authority on one thread, a fake clock and hostile wires, with an oracle for the product's promises.
 * A seed decides everything, so a failure replays exactly.
 */
@NullMarked
package org.cep.simulation;

import org.jspecify.annotations.NullMarked;
