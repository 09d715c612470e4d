/** Sealing and opening single frames: both envelopes, pieces, and the defences against replay. Each object serves one data thread. */
@NullMarked
package org.cep.core.envelope;

import org.jspecify.annotations.NullMarked;
