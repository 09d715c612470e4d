/** How much one authority holds: a real serving process, and thousands of light subscribers in place of CEPs. */
@NullMarked
package org.cep.bench.scale;

import org.jspecify.annotations.NullMarked;
