/** Handshakes and key rollover as state machines. The caller brings connections, randomness and the time. */
@NullMarked
package org.cep.core.keying;

import org.jspecify.annotations.NullMarked;
