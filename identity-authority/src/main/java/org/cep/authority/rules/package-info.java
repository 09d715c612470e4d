/** Foresees what a change of the central rules would do at each CEP. {@code cep-host} reads the rules themselves. */
@NullMarked
package org.cep.authority.rules;

import org.jspecify.annotations.NullMarked;
