package org.cep.appliance.port;

import static org.cep.appliance.port.Netlink.NLM_F_ACK;
import static org.cep.appliance.port.Netlink.NLM_F_CREATE;
import static org.cep.appliance.port.Netlink.NLM_F_EXCL;
import static org.cep.appliance.port.Netlink.NLM_F_REPLACE;

import java.util.OptionalInt;
import org.cep.core.envelope.TrafficClass;
import org.cep.host.linux.Libc;

/**
 * The queues in which frames wait to leave a port. No priority helps a trip once bulk frames are in the adapter's ring,
 * and few drivers let that be shortened. So all but GOOSE and SV is held to a little under the link's speed, less what
 * those two use, and the ring stays empty.
 *
 * <pre>
 * htb ce: ── ce:1 the link ─┬─ ce:6 GOOSE and SV   never held back
 *                           ├─ ce:4 preferred      ┐
 *                           ├─ ce:8 the host's own ├ each is sure of a little, and they share the rest equally
 *                           └─ ce:2 bulk           ┘
 * </pre>
 *
 * There is no filter: a frame goes to the class whose id is its priority. The queues outlast the process.
 */
final class Queues {
    /** What the kernel calls the root of these queues. */
    static final String KIND = "htb";

    private static final int ROOT = TrafficClass.STREAM.priority() & 0xFFFF_0000;
    private static final int LINK = ROOT | 1;
    private static final int HOST = ROOT | 8;

    /** In bytes a second: 34 Gbit/s. */
    private static final long UNLIMITED = 0xFFFF_FFFFL;

    /** Preamble, checksum and gap, and a VLAN tag that the adapter may have yet to put in. */
    private static final int FRAMING = 8 + 4 + 12 + 4;

    private static final int SHORTEST_ON_THE_WIRE = 84;

    /** How much may enter the ring at once, beyond one frame. A timer that is later than this leaves the link idle. */
    private static final long BURST_NANOS = 100_000;

    private static final long UNLIMITED_BURST_NANOS = 10_000_000;
    private static final int NANOS_PER_TICK = 64;

    private static final int STREAM_FRAMES = 2048;

    /** Room for a few frames to each of many peers. TCP keeps the backlog of one connection short by itself. */
    private static final int HOST_FRAMES = 2048;

    private static final int FEWEST_FRAMES = 32;

    /** The other queues hold 20 ms of the link, but never so much as would fill the socket and shut a trip out. */
    private static final int QUEUES_PER_SECOND = 50;

    private static final long MOST_BYTES = 1_500_000;

    private static final int EEXIST = 17;
    private static final int RTM_SETLINK = 19;
    private static final int RTM_NEWQDISC = 36;
    private static final int RTM_NEWTCLASS = 40;
    private static final int IFLA_GSO_MAX_SEGS = 40;
    private static final int TC_H_ROOT = -1;
    private static final int TCA_KIND = 1;
    private static final int TCA_OPTIONS = 2;
    private static final int TCA_HTB_PARMS = 1;
    private static final int TCA_HTB_INIT = 2;
    private static final int HTB_VERSION = 3;
    private static final int TC_LINKLAYER_ETHERNET = 1;

    private final Link link;

    private Queues(Link link) {
        this.link = link;
    }

    /**
     * Queues that are there already are adjusted in place, and keep their frames. With no speed, nothing is held back.
     *
     * @throws Libc.Refusal if the kernel lacks them
     */
    static void impose(Link link, OptionalInt megabits) {
        long bytesPerSecond = megabits.isPresent() ? Math.min(UNLIMITED, megabits.getAsInt() * 125_000L) : UNLIMITED;
        new Queues(link).impose(bytesPerSecond / 100);
    }

    /** @param percent a hundredth of the link's speed, in bytes a second */
    private void impose(long percent) {
        // The host's TCP would otherwise queue up to 64 kB as one packet, which takes 5 ms at 100 Mbit/s.
        new Netlink(RTM_SETLINK, NLM_F_ACK)
                .u32(0, link.index(), 0, 0)
                .attribute(IFLA_GSO_MAX_SEGS, value -> value.u32(1))
                .send();
        addRoot();
        int frames =
                (int) Math.max(FEWEST_FRAMES, Math.min(MOST_BYTES, 100 * percent / QUEUES_PER_SECOND) / link.mtu());
        setClass(LINK, ROOT, 99 * percent, 99 * percent);
        setQueue(TrafficClass.STREAM.priority(), UNLIMITED, STREAM_FRAMES);
        setQueue(TrafficClass.PREFERRED.priority(), 2 * percent, frames);
        setQueue(TrafficClass.BULK.priority(), percent, frames);
        setQueue(HOST, 2 * percent, HOST_FRAMES);
    }

    /** With these flags the kernel replaces any root but one with our handle. */
    private void addRoot() {
        try {
            request(RTM_NEWQDISC, NLM_F_EXCL, ROOT, TC_H_ROOT, KIND)
                    .attribute(
                            TCA_OPTIONS,
                            options -> options.attribute(
                                    // | version | rate to quantum | default class | debug | frames sent direct |
                                    TCA_HTB_INIT, init -> init.u32(HTB_VERSION, 1, HOST - ROOT, 0, 0)))
                    .send();
        } catch (Libc.Refusal refusal) {
            if (refusal.errno != EEXIST) {
                throw refusal;
            }
        }
    }

    private void setQueue(int id, long assuredRate, int frames) {
        setClass(id, LINK, assuredRate, UNLIMITED);
        int handle = ROOT << 4 | id << 16;
        request(RTM_NEWQDISC, 0, handle, id, "pfifo")
                .attribute(TCA_OPTIONS, limit -> limit.u32(frames))
                .send();
    }

    /** A class sends at once while it is within its rate, and otherwise as far as its parent has room. */
    private void setClass(int id, int parent, long rate, long ceiling) {
        int quantum = link.mtu() + FRAMING;
        request(RTM_NEWTCLASS, 0, id, parent, KIND)
                .attribute(
                        TCA_OPTIONS,
                        options -> options.attribute(TCA_HTB_PARMS, htb -> {
                            // | rate | ceiling | burst at the rate | burst at the ceiling | quantum | level | priority
                            // |
                            putRate(htb, rate);
                            putRate(htb, ceiling);
                            htb.u32(burstTicks(rate), burstTicks(ceiling), quantum, 0, 0);
                        }))
                .send();
    }

    /** | cell log (1) | link layer (1) | overhead (2) | cell alignment (2) | least size (2) | bytes a second (4) | */
    private static void putRate(Netlink out, long rate) {
        out.u8(0)
                .u8(TC_LINKLAYER_ETHERNET)
                .u16(FRAMING)
                .u16(0)
                .u16(SHORTEST_ON_THE_WIRE)
                .u32(rate);
    }

    private static long burstTicks(long rate) {
        return (rate == UNLIMITED ? UNLIMITED_BURST_NANOS : BURST_NANOS) / NANOS_PER_TICK;
    }

    /** | family and padding | interface | handle | parent | unused | */
    private Netlink request(int type, int flags, int handle, int parent, String kind) {
        return new Netlink(type, NLM_F_ACK | NLM_F_CREATE | NLM_F_REPLACE | flags)
                .u32(0, link.index(), handle, parent, 0)
                .attribute(TCA_KIND, kind);
    }
}
