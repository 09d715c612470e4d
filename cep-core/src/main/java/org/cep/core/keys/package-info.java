/** A CEP's keys over time: those that it makes and grants, and those that it is granted. */
@NullMarked
package org.cep.core.keys;

import org.jspecify.annotations.NullMarked;
