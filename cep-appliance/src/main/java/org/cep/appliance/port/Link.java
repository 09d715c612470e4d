package org.cep.appliance.port;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.linux.Libc;

/**
 * What the kernel says of one interface. It is asked over netlink: /sys may show another network namespace, and the
 * flags that an ioctl returns can lag a lost carrier by a second.
 *
 * @param name the interface's main name, even if it was found by an alternative one
 * @param maxMtu the most that its driver takes, or 0 if that states no limit
 * @param queueing the kind of its root queueing discipline
 */
record Link(String name, int index, int type, int flags, int mtu, int maxMtu, long address, String queueing) {
    static final int IFF_UP = 0x1;
    static final int IFF_NOARP = 0x80;
    static final int IFF_PROMISC = 0x100;
    static final int MAX_NAME_BYTES = 15;

    private static final int IFF_RUNNING = 0x40;
    private static final int IFF_LOWER_UP = 0x10000;
    private static final int ARPHRD_ETHER = 1;
    private static final short RTM_GETLINK = 18;
    private static final short IFLA_ADDRESS = 1;
    private static final short IFLA_IFNAME = 3;
    private static final short IFLA_MTU = 4;
    private static final short IFLA_QDISC = 6;
    private static final short IFLA_MAX_MTU = 51;

    // | nlmsghdr (16) | ifinfomsg (16) | attributes, each: length (2), type (2), value, padding to 4
    private static final int BODY = Netlink.HEADER;
    private static final int ATTRIBUTES = 32;

    private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[^/:\\s\\p{Cntrl}]+");

    static void checkName(String name) {
        if (!NAME.matcher(name).matches() || name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw new Problem(Text.quote(name) + " cannot be the name of an interface, which has 1 to " + MAX_NAME_BYTES
                    + " bytes and no space, slash or colon. 'ip link' lists the names.");
        }
    }

    static String missing(String name) {
        return "interface " + Text.quote(name) + " does not exist. Plug it in, or take a name from 'ip link'.";
    }

    static Optional<Link> find(String name) {
        try (NetlinkSocket kernel = new NetlinkSocket()) {
            return finder(name, kernel).get();
        }
    }

    /** For one who asks again and again. */
    static Supplier<Optional<Link>> finder(String name, NetlinkSocket kernel) {
        checkName(name);
        Netlink request = new Netlink(RTM_GETLINK, 0).u32(0, 0, 0, 0).attribute(IFLA_IFNAME, name);
        return () -> find(name, kernel, request);
    }

    private static Optional<Link> find(String name, NetlinkSocket kernel, Netlink request) {
        try {
            return Optional.of(parse(name, kernel.ask(request)));
        } catch (Libc.Refusal refusal) {
            if (refusal.errno != Libc.ENODEV) {
                throw new Problem(
                        "cannot read the state of interface " + Text.quote(name) + ": " + refusal.getMessage(),
                        refusal);
            }
            return Optional.empty();
        }
    }

    private static Link parse(String askedName, ByteBuffer reply) {
        String name = askedName;
        int mtu = 0;
        int maxMtu = 0;
        long address = -1;
        String queueing = "";
        for (int at = ATTRIBUTES; at + 4 <= reply.limit(); ) {
            int length = reply.getChar(at);
            if (length < 4 || at + length > reply.limit()) {
                break;
            }
            int value = at + 4;
            switch (reply.getShort(at + 2)) {
                case IFLA_IFNAME -> name = text(reply, value, length - 4);
                case IFLA_MTU -> mtu = reply.getInt(value);
                case IFLA_MAX_MTU -> maxMtu = reply.getInt(value);
                case IFLA_ADDRESS -> address = length == 4 + 6 ? BigEndian.u48(bytes(reply, value, 6), 0) : -1;
                case IFLA_QDISC -> queueing = text(reply, value, length - 4);
                default -> {}
            }
            at += (length + 3) & ~3;
        }
        return new Link(
                name,
                reply.getInt(BODY + 4),
                reply.getChar(BODY + 2),
                reply.getInt(BODY + 8),
                mtu,
                maxMtu,
                address,
                queueing);
    }

    /** The kernel counts the closing zero. */
    private static String text(ByteBuffer reply, int offset, int length) {
        return new String(bytes(reply, offset, length - 1), StandardCharsets.UTF_8);
    }

    private static byte[] bytes(ByteBuffer reply, int offset, int length) {
        byte[] bytes = new byte[length];
        reply.get(offset, bytes);
        return bytes;
    }

    boolean isUp() {
        return (flags & IFF_UP) != 0;
    }

    /** Whether the cable is live and the kernel is ready to send on it. */
    boolean hasCarrier() {
        return (flags & IFF_LOWER_UP) != 0 && (flags & IFF_RUNNING) != 0;
    }

    void checkEthernet() {
        if (type != ARPHRD_ETHER) {
            throw new Problem("interface " + Text.quote(name) + " is not Ethernet. Take another from 'ip link'.");
        }
    }
}
