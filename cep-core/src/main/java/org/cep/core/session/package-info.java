/** Connections that are kept up, and the copy of the directory that they keep current. */
@NullMarked
package org.cep.core.session;

import org.jspecify.annotations.NullMarked;
