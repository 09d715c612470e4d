/**
 * The read-only SNMPv3 agent, which serves config/CEP-MIB.txt and sends a trap for each change of an alarm. Only this
 * package knows SNMP4J, and it is not loaded unless SNMP is used.
 */
@NullMarked
package org.cep.authority.snmp;

import org.jspecify.annotations.NullMarked;
