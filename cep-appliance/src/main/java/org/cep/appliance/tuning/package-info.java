/** How Linux schedules the data threads, and how the JVM is kept out of their way. */
@NullMarked
package org.cep.appliance.tuning;

import org.jspecify.annotations.NullMarked;
