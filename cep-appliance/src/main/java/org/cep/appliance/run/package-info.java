/** The running appliance: its threads, and the wiring between ports, pipeline and control plane. */
@NullMarked
package org.cep.appliance.run;

import org.jspecify.annotations.NullMarked;
