package org.cep.core.bypass;

/** The part of a frame in which an offset counts. Bytes beyond the end of that part are absent. */
public enum OffsetBase {
    /** From the destination address, so tags shift what follows. */
    FRAME,
    /** Behind the EtherType. */
    PAYLOAD,
    /** Behind the IP header with its options or extension headers. */
    IP_PAYLOAD,
    /** Behind the TCP or UDP header. */
    DATA,
    /** The gocbRef or the first svID. */
    NAME
}
