/** The two network ports, by libpcap or by AF_PACKET. Everything that the appliance asks of Linux is here. */
@NullMarked
package org.cep.appliance.port;

import org.jspecify.annotations.NullMarked;
