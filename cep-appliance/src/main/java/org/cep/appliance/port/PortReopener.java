package org.cep.appliance.port;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.core.bypass.Side;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/**
 * Keeps one port open on whichever interface has its name. A socket survives a flap by itself; it is replaced when it
 * fails, or when the interface or its MTU changes.
 */
final class PortReopener implements AutoCloseable {
    /** After a failure, this many checks pass before the same interface is tried again. */
    private static final int CHECKS_BETWEEN_ATTEMPTS = 20;

    private static final int NO_INDEX = 0;

    private final ReopenablePort port = new ReopenablePort();
    private final NetlinkSocket kernel = new NetlinkSocket();
    private final Supplier<Optional<Link>> finder;
    private final String name;
    private final Side side;
    private final Capture capture;
    private final Consumer<String> log;
    private final Phy phy;
    private final QueueKeeper queues;

    private volatile PortState state;
    private volatile Optional<Adapter> adapter = Optional.empty();
    private int index = NO_INDEX;
    private Hearing hearing = new Hearing.Arrivals();
    private int socketMtu;
    private boolean prepared;
    /** An interface that someone else sets down stays down: we raise only a new one, or one that we lowered. */
    private boolean oursToRaise;

    private int checksToSkip;
    private String lastNews = "";

    PortReopener(Side side, PortSettings settings, Phy.Ioctls ioctls, Consumer<String> log) {
        this.side = side;
        name = side == Side.DEVICE ? settings.device() : settings.bus();
        finder = Link.finder(name, kernel);
        capture = settings.capture();

        String prefix = (side == Side.DEVICE ? "device" : "bus") + " port " + Text.quote(name) + ": ";
        this.log = message -> log.accept(prefix + message);
        phy = new Phy(ioctls, this.log);
        queues = new QueueKeeper(side == Side.DEVICE ? settings.deviceMegabits() : settings.busMegabits(), this.log);
        state = new PortState(name, false, false, false, Mtu.STANDARD, -1, 0);
    }

    ReopenablePort port() {
        return port;
    }

    /** An open socket is replaced at the next check. */
    void hear(Hearing which) {
        if (!which.equals(hearing)) {
            hearing = which;
            port.detach();
        }
    }

    PortState state() {
        return state;
    }

    Optional<Adapter> adapter() {
        return adapter;
    }

    /** Brings the port to where it should be. With {@code strict}, a failure is thrown instead of logged and retried. */
    void check(boolean holdDown, boolean strict) {
        Link link = null;
        try {
            link = finder.get().orElse(null);
            if (link == null) {
                port.detach();
                index = NO_INDEX;
                tell("the interface does not exist; waiting for it");
            } else {
                link = tend(link, holdDown);
            }
        } catch (Problem problem) {
            if (strict && finder.get().isPresent()) {
                throw problem;
            }
            tell(problem.getMessage() + "; trying again");
            if (link == null) {
                // Failing to ask is no news of the link, and must not cut the device off.
                return;
            }
            checksToSkip = CHECKS_BETWEEN_ATTEMPTS;
        }
        adapter = Optional.ofNullable(link).map(Adapter::of);
        state = new PortState(
                name,
                port.isAttached(),
                link != null && link.hasCarrier(),
                link != null && holdDown && !link.isUp(),
                link == null ? state.mtu() : link.mtu(),
                link == null ? state.address() : link.address(),
                port.kernelDrops());
    }

    @Override
    public void close() {
        port.close();
        kernel.close();
    }

    /** Returns the link as it is afterwards. */
    private Link tend(Link found, boolean holdDown) {
        port.failure().ifPresent(why -> {
            log.accept("capture failed (" + Text.printable(why) + "); reopening");
            port.detach();
        });
        if (found.index() != index || (port.isAttached() && !port.isBoundTo(index))) {
            port.detach();
            index = found.index();
            prepared = false;
            oursToRaise = true;
            checksToSkip = 0;
        } else if (port.isAttached() && found.mtu() != socketMtu) {
            port.detach();
            prepared = false;
        }
        if (checksToSkip > 0) {
            checksToSkip--;
            return found;
        }
        Link link = raiseOrLower(prepared ? found : prepare(found), holdDown);
        phy.follow(link, holdDown, holdDown && found.isUp());
        queues.follow(link);
        if (link.isUp() && !port.isAttached()) {
            port.attach(Ports.open(link, capture, hearing));
            socketMtu = link.mtu();
            lastNews = "";
        }
        tell(describe(link, holdDown));
        return link;
    }

    /** Comes before the interface is raised, or the host would announce itself to the device. Returns the link as it is afterwards. */
    private Link prepare(Link link) {
        link.checkEthernet();
        if (side == Side.DEVICE) {
            DevicePortIsolation.impose(link.name(), log);
        }
        Offloads.turnOff(link.name(), log);
        Mtu.raise(link, log);
        prepared = true;
        return finder.get().filter(now -> now.index() == index).orElse(link);
    }

    private Link raiseOrLower(Link link, boolean holdDown) {
        boolean change = holdDown ? link.isUp() : oursToRaise && !link.isUp();

        if (change) {
            LinkControl.setFlag(link.name(), Link.IFF_UP, !holdDown);
        }

        oursToRaise = holdDown && (oursToRaise || change);
        return change ? finder.get().filter(now -> now.index() == index).orElse(link) : link;
    }

    private String describe(Link link, boolean holdDown) {
        if (holdDown) {
            return "held down until the bus link is back";
        }
        if (!link.isUp()) {
            return "someone set the interface down; waiting for: ip link set " + Text.printable(name) + " up";
        }
        return link.hasCarrier() ? "link up, MTU " + link.mtu() + ", " + capture : "no carrier; check the cable";
    }

    private void tell(String news) {
        if (!news.equals(lastNews)) {
            lastNews = news;
            log.accept(news);
        }
    }
}
