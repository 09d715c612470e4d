/** A log that no caller ever waits for. */
@NullMarked
package org.cep.host.log;

import org.jspecify.annotations.NullMarked;
