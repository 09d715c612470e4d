/** Bounded reading and writing of the protocol's byte layouts. Every other package builds on this one. */
@NullMarked
package org.cep.core.wire;

import org.jspecify.annotations.NullMarked;
