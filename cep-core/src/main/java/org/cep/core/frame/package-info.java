/** Flyweight views of Ethernet frames and the headers inside them. They allocate nothing and accept any bytes. */
@NullMarked
package org.cep.core.frame;

import org.jspecify.annotations.NullMarked;
