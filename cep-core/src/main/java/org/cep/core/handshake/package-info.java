/** Both sides of the handshake that grants keys, and the one with the authority. */
@NullMarked
package org.cep.core.handshake;

import org.jspecify.annotations.NullMarked;
