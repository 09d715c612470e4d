/** Small interfaces over the cryptography, one table of algorithms, and HPKE. No other package imports a provider. */
@NullMarked
package org.cep.core.crypto;

import org.jspecify.annotations.NullMarked;
