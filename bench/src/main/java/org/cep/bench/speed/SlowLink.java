package org.cep.bench.speed;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Invocation;
import org.cep.core.wire.Problem;

/** Stands for an adapter's ring and its cable: one queue that knows no priority, beyond the sender's reach. */
final class SlowLink {
    static final int MEGABITS = 100;

    /** Preamble, checksum and gap. */
    static final int FRAMING = 24;

    static final int FULL_FRAME = 1514;

    private static final int RING_FRAMES = 512;
    private static final Pattern SENT = Pattern.compile("Sent (\\d+) bytes (\\d+) pkt");

    private final String switchPort;
    private long bytes;
    private long nanos = System.nanoTime();

    private SlowLink(String switchPort) {
        this.switchPort = switchPort;
    }

    /** Slows what the switch sends to this box, in place of any earlier such link. */
    static SlowLink into(Box box) {
        String port = box.busCable().outerEnd();
        // With a bucket of one frame, every late timer would be lost to the link.
        Invocation.of("tc", "qdisc", "replace", "dev", port, "root", "tbf", "rate", MEGABITS + "mbit")
                .with("overhead", FRAMING, "burst", 2 * (FULL_FRAME + FRAMING), "limit", RING_FRAMES * FULL_FRAME)
                .output();
        return new SlowLink(port);
    }

    /** How full the link has been since the last call. */
    double takePercentUsed() {
        Matcher sent = SENT.matcher(
                Invocation.of("tc", "-s", "qdisc", "show", "dev", switchPort).output());
        if (!sent.find()) {
            throw new Problem("tc shows no counts for " + switchPort);
        }
        long nowBytes = Long.parseLong(sent.group(1)) + FRAMING * Long.parseLong(sent.group(2));
        long nowNanos = System.nanoTime();
        double megabits = 8e3 * (nowBytes - bytes) / (nowNanos - nanos);
        bytes = nowBytes;
        nanos = nowNanos;
        return 100 * megabits / MEGABITS;
    }
}
