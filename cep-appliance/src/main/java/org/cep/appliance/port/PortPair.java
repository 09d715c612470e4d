package org.cep.appliance.port;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The appliance's two ports, kept open through flaps, MTU changes and unplugging. */
public final class PortPair implements AutoCloseable {
    private final PortReopener device;
    private final PortReopener bus;
    private final boolean followLink;
    private boolean closed;

    private PortPair(PortSettings settings, Consumer<String> log) {
        device = new PortReopener(Side.DEVICE, settings, LinkControl::mii, log);
        bus = new PortReopener(Side.BUS, settings, LinkControl::mii, log);
        followLink = settings.followLink();
    }

    /**
     * Opens whichever of the interfaces exist, and leaves the others to {@link #check}.
     *
     * @param log hears of each change, on the thread that opens or checks
     * @throws Problem for what waiting cannot cure, such as a missing capability
     */
    public static PortPair open(PortSettings settings, Hearing hearing, Consumer<String> log) {
        List<String> obstacles = obstacles(settings);
        if (!obstacles.isEmpty()) {
            throw new Problem(String.join(" ", obstacles));
        }
        PortPair pair = new PortPair(settings, log);
        try {
            pair.hear(hearing);
            pair.check(true);
            return pair;
        } catch (Problem problem) {
            pair.close();
            throw problem;
        }
    }

    /** Whatever would keep these ports from working, each with its fix. Changes nothing. */
    public static List<String> problems(PortSettings settings) {
        List<String> found = obstacles(settings);
        for (String name : List.of(settings.device(), settings.bus())) {
            try {
                if (Link.find(name).isEmpty()) {
                    found.add(Link.missing(name));
                } else if (name.equals(settings.device())) {
                    DevicePortIsolation.flaw(name)
                            .ifPresent(flaw -> found.add("device port " + Text.quote(name) + ": " + flaw));
                }
            } catch (Problem problem) {
                found.add(problem.getMessage());
            }
        }
        return found.stream().distinct().toList();
    }

    private static List<String> obstacles(PortSettings settings) {
        List<String> found = new ArrayList<>();
        Set<String> mainNames = new HashSet<>();
        for (String name : List.of(settings.device(), settings.bus())) {
            try {
                Optional<Link> link = Link.find(name);
                link.ifPresent(Link::checkEthernet);
                if (!mainNames.add(link.map(Link::name).orElse(name))) {
                    found.add(
                            "the device port and the bus port are both " + Text.quote(name) + ". Name two interfaces.");
                }
            } catch (Problem problem) {
                found.add(problem.getMessage());
            }
        }
        Privileges.toCapture().ifPresent(found::add);
        Privileges.toConfigure().ifPresent(found::add);
        if (settings.capture() == Capture.PCAP4J) {
            try {
                Libpcap.locate();
            } catch (Problem problem) {
                found.add(problem.getMessage());
            }
        }
        return found;
    }

    /** The same object for the life of the pair. */
    public Port device() {
        return device.port();
    }

    /** The same object for the life of the pair. */
    public Port bus() {
        return bus.port();
    }

    /** For one thread that serves both: the device is port 0, and the bus is port 1. */
    public FrameSource frameSource() {
        return device.port().with(bus.port());
    }

    public synchronized void hear(Hearing hearing) {
        device.hear(hearing);
        bus.hear(hearing);
    }

    public PortState deviceState() {
        return device.state();
    }

    public PortState busState() {
        return bus.state();
    }

    /** The interface as the last check found it. */
    public Optional<Adapter> adapter(Side side) {
        return (side == Side.BUS ? bus : device).adapter();
    }

    /** Reopens ports and follows the bus link. Call it every 50 ms, and not on a data thread: reopening is slow. */
    public void check() {
        check(false);
    }

    private synchronized void check(boolean strict) {
        if (!closed) {
            bus.check(false, strict);
            PortState now = bus.state();
            device.check(followLink && !(now.open() && now.carrier()), strict);
        }
    }

    /** A device port that is held down stays so until the next start finds the bus alive. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            device.close();
            bus.close();
        }
    }
}
