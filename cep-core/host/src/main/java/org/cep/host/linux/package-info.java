/** What the programs ask of Linux and Java does not offer: the C library, its clocks, and memory that stays private. */
@NullMarked
package org.cep.host.linux;

import org.jspecify.annotations.NullMarked;
