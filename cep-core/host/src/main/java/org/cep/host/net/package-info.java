/** Control connections over TCP with Netty: length-prefixed messages, on one thread, within fixed bounds. */
@NullMarked
package org.cep.host.net;

import org.jspecify.annotations.NullMarked;
