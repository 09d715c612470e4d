package org.cep.bench.lab;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/** A veth pair from a host's interface to a switch port, or to a loose end where a device would be. */
public final class Cable {
    /**
     * The host's end.
     *
     * @param address its IP address and prefix length, if it has one
     */
    record Socket(Host host, String name, int mtu, @Nullable String address) {}

    private final Site site;
    private final String outer;
    private final Socket socket;
    private final @Nullable Switch joins;
    private final MacAddress hardwareAddress;
    private @Nullable Tap tap;

    Cable(Site site, String suffix, Socket socket, @Nullable Switch joins) {
        this.site = site;
        this.socket = socket;
        this.joins = joins;
        outer = site.name(suffix);
        hardwareAddress = new MacAddress(0x0A00_0000_0000L | new SecureRandom().nextLong(1L << 40));
        site.onClose(this::closeTap);
        plug();
    }

    /** The interface at the end away from the host, in this process's namespace. */
    public String outerEnd() {
        return outer;
    }

    /** The address of the host's interface, which stays the same when it is plugged in again. */
    public MacAddress hardwareAddress() {
        return hardwareAddress;
    }

    /** Sees what the host sends; what it sends reaches this host alone. It records from the first call on. */
    public synchronized Tap tap() {
        if (tap == null) {
            tap = new Tap(outer);
        }
        return tap;
    }

    /** Takes the carrier away. */
    public void cut() {
        Invocation.ip(List.of("link set dev " + outer + " down"));
    }

    /** Loses every frame between this cable and its switch, with the carrier up and the tap still working. */
    public void block() {
        Invocation.ip(List.of("link set dev " + outer + " nomaster"));
    }

    /** Undoes {@link #cut} and {@link #block}. */
    public void mend() {
        List<String> lines = new ArrayList<>(List.of("link set dev " + outer + " up"));
        if (joins != null) {
            lines.addAll(joins.joining(outer));
        }
        Invocation.ip(lines);
        awaitForwarding(List.of("ip"), outer);
    }

    /** Makes the host's interface vanish, as a USB adapter does. The tap goes with it. */
    public void unplug() {
        closeTap();
        Invocation.ip(List.of("link del " + outer));
    }

    /** Undoes {@link #unplug}. */
    public void plug() {
        // One segment at a time, because a real cable carries no TCP frame above its MTU.
        String shape = "mtu " + socket.mtu() + " gso_max_segs 1";
        Invocation.ip(List.of("link add name %s group %d %s type veth peer name %s address %s %s netns %s"
                .formatted(
                        outer,
                        site.group(),
                        shape,
                        socket.name(),
                        hardwareAddress,
                        shape,
                        socket.host().namespace())));
        String up = "link set dev " + socket.name() + " up";
        if (socket.address() == null) {
            socket.host().ip(up);
        } else {
            socket.host().ip(up, "address add " + socket.address() + " dev " + socket.name());
        }
        mend();
    }

    /** The kernel may take a second to act on a new carrier, and a bridge drops frames until it has. */
    static void awaitForwarding(List<String> ip, String link) {
        Invocation show = Invocation.of(ip.toArray()).with("-details", "link", "show", "dev", link);
        Await.until(link + " to come up", () -> {
            String state = show.output();
            return !state.contains("LOWER_UP") || (state.contains("state UP") && !state.contains("state disabled"));
        });
    }

    /** Stops the tap, and so what it costs. The next call of {@link #tap} opens a new one. */
    public synchronized void closeTap() {
        if (tap != null) {
            tap.close();
            tap = null;
        }
    }
}
