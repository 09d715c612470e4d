/** The two network ports, by libpcap or by AF_PACKET. It keeps them open, and sets their interfaces up. */
@NullMarked
package org.cep.appliance.port;

import org.jspecify.annotations.NullMarked;
