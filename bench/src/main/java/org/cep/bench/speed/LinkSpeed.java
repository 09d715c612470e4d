package org.cep.bench.speed;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.bench.lab.Host;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** How fast the link under a handshake is. No bits at all stands for plain loopback. */
public record LinkSpeed(long bitsPerSecond) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,6}) ?([km])(?:bit(?:/s)?|bps)");
    private static final long MEGABIT = 1_000_000;
    private static final int MTU = 1500;
    private static final int UDP_HEADERS = 28;

    public static LinkSpeed parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        if (plain.equals("local")) {
            return new LinkSpeed(0);
        }
        Matcher parts = FORM.matcher(plain);
        long bits = parts.matches()
                ? Long.parseLong(parts.group(1)) * (parts.group(2).equals("k") ? 1000 : MEGABIT)
                : 0;
        if (bits < 5000 || bits > 1000 * MEGABIT) {
            throw new Problem(Text.quote(text) + " is neither 'local' nor a speed from 5kbit to 1000mbit");
        }
        return new LinkSpeed(bits);
    }

    public boolean isShaped() {
        return bitsPerSecond > 0;
    }

    /** Whether a handshake mostly waits, so that many can run at once without disturbing each other. */
    boolean isSlow() {
        return isShaped() && bitsPerSecond < MEGABIT / 10;
    }

    double secondsFor(int bytes) {
        return isShaped() ? 8.0 * bytes / bitsPerSecond : 0;
    }

    /**
     * Gives a host's loopback this speed, shared by both directions as a radio's is. With a bucket for each direction,
     * the idle one would refill, and every message would get a packet through in no time.
     */
    void shape(Host host) {
        host.ip("link set dev lo mtu " + MTU + " gso_max_segs 1");
        // Otherwise each handshake would start from what TCP learnt in the last one.
        host.run("sh", "-c", "echo 1 >/proc/sys/net/ipv4/tcp_no_metrics_save");
        // A bucket must hold a millisecond of traffic, or the timer sets the speed.
        long burst = Math.max(MTU + 100, bitsPerSecond / 8000);
        host.run(
                "tc",
                "qdisc",
                "add",
                "dev",
                "lo",
                "root",
                "tbf",
                "rate",
                bitsPerSecond + "bit",
                "burst",
                burst,
                "limit",
                "4m");
    }

    /** Empties a slow link's bucket with a packet to ourselves, and returns once all before it has left. */
    void drain(DatagramSocket own) throws IOException {
        if (isSlow()) {
            DatagramPacket full =
                    new DatagramPacket(new byte[MTU - UDP_HEADERS], MTU - UDP_HEADERS, own.getLocalSocketAddress());
            own.send(full);
            own.receive(full);
        }
    }

    @Override
    public String toString() {
        if (!isShaped()) {
            return "local";
        }
        return bitsPerSecond % MEGABIT == 0 ? bitsPerSecond / MEGABIT + " Mbit/s" : bitsPerSecond / 1000 + " kbit/s";
    }
}
