package org.cep.core.frame;

/** The EtherTypes that the product knows by name. */
public final class EtherType {
    public static final int IPV4 = 0x0800;
    public static final int ARP = 0x0806;
    public static final int VLAN = 0x8100;
    public static final int IPV6 = 0x86DD;
    public static final int MAC_CONTROL = 0x8808;
    public static final int EAPOL = 0x888E;
    public static final int SERVICE_VLAN = 0x88A8;
    public static final int ENVELOPE = 0x88B5;
    public static final int GOOSE = 0x88B8;
    public static final int SV = 0x88BA;
    public static final int LLDP = 0x88CC;
    public static final int MRP = 0x88E3;
    public static final int PTP = 0x88F7;
    public static final int SUPERVISION = 0x88FB;
    public static final int HSR = 0x892F;

    private EtherType() {}

    public static boolean isVlan(int type) {
        return type == VLAN || type == SERVICE_VLAN;
    }
}
