package org.cep.core.bypass;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.StreamHeader;

/** What a person would call a frame and its parts. It allocates, and so is not for the data threads. */
public final class FrameDescription {
    private static final int MAX_NAME = 255;
    private static final List<Preset> KNOWN = List.of(Preset.values());
    private static final Rules PRESETS =
            Rules.of(KNOWN.stream().map(Preset::rule).toList());

    private FrameDescription() {}

    public static Optional<Preset> preset(Frame frame) {
        int index = new Classifier().first(PRESETS, Side.BUS, frame);
        return index == Classifier.NO_RULE ? Optional.empty() : Optional.of(KNOWN.get(index));
    }

    /** A preset's name if one matches, and otherwise the most telling number. */
    public static String protocol(Frame frame) {
        return preset(frame).map(Preset::toString).orElseGet(() -> switch (frame.etherType()) {
            case EtherType.GOOSE -> "goose";
            case EtherType.SV -> "sv";
            case EtherType.ENVELOPE -> "envelope";
            case EtherType.MAC_CONTROL -> "mac-control";
            case EtherType.IPV4, EtherType.IPV6 -> ipProtocol(new IpHeader().wrap(frame));
            default -> frame.etherType() <= 1500 ? "llc" : "ethertype 0x%04x".formatted(frame.etherType());
        });
    }

    /** The gocbRef or the first svID, with a question mark for each byte that is not printable ASCII. */
    public static Optional<String> streamName(Frame frame) {
        StreamHeader header = new StreamHeader().wrap(frame);
        return header.nameOffset() == Frame.ABSENT
                ? Optional.empty()
                : Optional.of(new String(
                                frame.bytes(),
                                header.nameOffset(),
                                Math.min(header.nameLength(), MAX_NAME),
                                StandardCharsets.ISO_8859_1)
                        .replaceAll("[^ -~]", "?"));
    }

    public static Optional<String> ipAddress(Frame frame, Match.End end) {
        int version = new IpHeader().wrap(frame).version();
        if (version == Frame.ABSENT) {
            return Optional.empty();
        }
        int size = version == 4 ? 4 : 16;
        return address(
                frame, frame.payloadOffset() + (version == 4 ? 12 : 8) + (end == Match.End.SOURCE ? 0 : size), size);
    }

    /** The IPv4 address of an ARP frame's sender or target. */
    public static Optional<String> arpAddress(Frame frame, Match.End end) {
        return frame.etherType() == EtherType.ARP && preset(frame).isPresent()
                ? address(frame, frame.payloadOffset() + (end == Match.End.SOURCE ? 14 : 24), 4)
                : Optional.empty();
    }

    private static Optional<String> address(Frame frame, int at, int size) {
        try {
            return Optional.of(InetAddress.getByAddress(Arrays.copyOfRange(frame.bytes(), at, at + size))
                    .getHostAddress());
        } catch (UnknownHostException e) {
            throw new IllegalStateException("4 or 16 bytes are an address", e);
        }
    }

    /** Of two ports, the lower is nearly always the service's. */
    private static String ipProtocol(IpHeader ip) {
        if (ip.sourcePort() != Frame.ABSENT) {
            return (ip.protocol() == IpHeader.TCP ? "tcp" : "udp") + " port "
                    + Math.min(ip.sourcePort(), ip.destinationPort());
        }
        return ip.protocol() == Frame.ABSENT ? "ip, cut short or malformed" : "ip protocol " + ip.protocol();
    }
}
