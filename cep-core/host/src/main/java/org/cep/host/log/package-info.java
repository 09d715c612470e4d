/** The log and the security events. No caller ever waits for either. */
@NullMarked
package org.cep.host.log;

import org.jspecify.annotations.NullMarked;
