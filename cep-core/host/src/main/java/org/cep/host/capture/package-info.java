/** Reads pcap and pcapng files as a stream of Ethernet frames, and writes pcap. Neither needs libpcap. */
@NullMarked
package org.cep.host.capture;

import org.jspecify.annotations.NullMarked;
