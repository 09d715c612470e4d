/** Keeps a CEP on the authority's central rules, or on the last that it could follow. */
@NullMarked
package org.cep.appliance.central;

import org.jspecify.annotations.NullMarked;
