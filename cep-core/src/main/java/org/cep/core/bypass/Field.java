package org.cep.core.bypass;

/** A number that a frame may have. A flag is 1 or 0 in frames of its protocol, and absent from all others. */
public enum Field {
    /** Behind any VLAN and HSR tags; up to 1500 it is an IEEE 802.3 length. */
    ETHERTYPE,
    /** Of the outermost tag. */
    VLAN_ID,
    VLAN_PRIORITY,
    IP_VERSION,
    IP_PROTOCOL,
    IP_FRAGMENT,
    /** IPv4 options or IPv6 extension headers. */
    IP_OPTIONS,
    SOURCE_PORT,
    DESTINATION_PORT,
    ICMP_TYPE,
    APPID,
    /** Bit 15 of Reserved1. */
    SIMULATED,
    /** The simulation field of a GOOSE PDU. It is 0 for SV, which has none. */
    PDU_SIMULATED,
    /** Of the gocbRef or the first svID. */
    NAME_LENGTH
}
