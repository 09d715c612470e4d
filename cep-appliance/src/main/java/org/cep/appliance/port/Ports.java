package org.cep.appliance.port;

import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Opens single ports. An appliance's two, which are looked after, come from {@link PortPair}. */
public final class Ports {
    /** The only source address that a {@link #loopback} port receives: 02:43:45:50:00:01, locally administered. */
    public static final long WARM_UP_SOURCE = 0x0243_4550_0001L;

    /** The mark of a frame that the kernel path hands over. */
    public static final int HANDED_OVER_MARK = 0x0CE9_0000;

    private Ports() {}

    /** Opens an interface as it is, changing none of its settings. The port survives a flap, but not an unplugging. */
    public static Port open(String interfaceName, Capture capture) {
        Link link = require(interfaceName);
        link.checkEthernet();
        if (!link.isUp()) {
            throw new Problem("interface " + Text.quote(interfaceName) + " is down. Run: ip link set "
                    + Text.printable(interfaceName) + " up");
        }
        return steady(open(link, capture, new Hearing.Arrivals()));
    }

    /**
     * A port on {@code lo} that receives, once, each frame that this process sends there from
     * {@link #WARM_UP_SOURCE}, with room for about 300. It is made of the same classes as the ports of a
     * {@link PortPair}, so code compiled against it stays valid for them.
     */
    public static Port loopback(Capture capture) {
        Link link = require("lo");
        Privileges.toConfigure().ifPresent(Ports::refuse);
        LinkControl.setFlag(link.name(), Link.IFF_UP, true);
        return steady(open(link, capture, new Hearing.WarmUp()));
    }

    private static Port steady(SocketPort socket) {
        ReopenablePort port = new ReopenablePort();
        port.attach(socket);
        return port;
    }

    static SocketPort open(Link link, Capture capture, Hearing hearing) {
        Privileges.toCapture().ifPresent(Ports::refuse);
        int mtu = hearing instanceof Hearing.WarmUp ? Mtu.STANDARD : link.mtu();
        try {
            return switch (capture) {
                case AF_PACKET -> AfPacketPort.open(link, mtu, hearing);
                case PCAP4J -> PcapPort.open(link, mtu, hearing);
            };
        } catch (Problem problem) {
            throw new Problem(
                    "cannot open interface " + Text.quote(link.name()) + ": " + problem.getMessage(), problem);
        } catch (UnsatisfiedLinkError | NoClassDefFoundError | ExceptionInInitializerError e) {
            throw new Problem(
                    "pcap4j cannot load its native code (" + Text.printable(String.valueOf(e.getMessage()))
                            + "). It needs a directory that it may write to and execute from: set"
                            + " CEP_JAVA_OPTS=-Djna.tmpdir=DIR, or set 'capture: af-packet'.",
                    e);
        }
    }

    private static Link require(String name) {
        return Link.find(name).orElseThrow(() -> new Problem(Link.missing(name)));
    }

    private static void refuse(String reason) {
        throw new Problem(reason);
    }
}
