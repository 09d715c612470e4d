/** The faults that a CEP reports, each with what it means for the traffic and what to do. */
@NullMarked
package org.cep.core.alarm;

import org.jspecify.annotations.NullMarked;
