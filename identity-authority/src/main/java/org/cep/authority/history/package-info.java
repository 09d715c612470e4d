/** What the authority remembers of alarms, counters and reports, as plain values. The store keeps them. */
@NullMarked
package org.cep.authority.history;

import org.jspecify.annotations.NullMarked;
