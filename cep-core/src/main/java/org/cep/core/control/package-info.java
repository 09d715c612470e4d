/** The messages of control connections, and what every such connection shares: a transcript, a heartbeat and the exchange of directories. */
@NullMarked
package org.cep.core.control;

import org.jspecify.annotations.NullMarked;
