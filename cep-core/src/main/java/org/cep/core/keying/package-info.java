/** Joins plan, keys, table, sessions and handshakes into a CEP's control plane, and reads its status. */
@NullMarked
package org.cep.core.keying;

import org.jspecify.annotations.NullMarked;
