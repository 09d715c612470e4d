package org.cep.core.bypass;

import static org.cep.core.frame.Frame.ABSENT;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;
import org.cep.core.frame.Packets;
import org.cep.core.frame.SimulationFlag;
import org.cep.core.frame.StreamHeader;

/** What a match means, said as directly as possible. */
final class NaiveMatcher {
    private final Frame frame;
    private final IpHeader ip;
    private final StreamHeader stream;

    NaiveMatcher(byte[] bytes) {
        frame = Packets.view(bytes);
        ip = new IpHeader().wrap(frame);
        stream = new StreamHeader().wrap(frame);
    }

    int first(List<Rule> rules, Side side) {
        return IntStream.range(0, rules.size())
                .filter(i ->
                        rules.get(i).from().contains(side) && holds(rules.get(i).match()))
                .findFirst()
                .orElse(-1);
    }

    boolean holds(Match match) {
        return switch (match) {
            case Match.All all -> all.parts().stream().allMatch(this::holds);
            case Match.Any any -> any.parts().stream().anyMatch(this::holds);
            case Match.Not not -> !holds(not.part());
            case Match.Range range -> range.low() <= number(range.field()) && number(range.field()) <= range.high();
            case Match.Mac mac -> {
                long address = mac.end() == Match.End.SOURCE ? frame.source() : frame.destination();
                yield ((address ^ mac.address().bits()) & mac.mask().bits()) == 0;
            }
            case Match.Prefix prefix -> holdsPrefix(prefix);
            case Match.StreamName name -> {
                String found = new String(part(OffsetBase.NAME), StandardCharsets.ISO_8859_1);
                yield frame.etherType() == name.etherType()
                        && stream.nameOffset() != ABSENT
                        && (name.prefix() ? found.startsWith(name.text()) : found.equals(name.text()));
            }
            case Match.Bytes bytes -> {
                byte[] part = part(bytes.anchor());
                int size = bytes.value().length() / 2;
                yield bytes.offset() + size <= part.length
                        && new BigInteger(1, part, bytes.offset(), size)
                                        .xor(new BigInteger(bytes.value(), 16))
                                        .and(new BigInteger(bytes.mask(), 16))
                                        .signum()
                                == 0;
            }
        };
    }

    byte[] part(OffsetBase anchor) {
        return switch (anchor) {
            case FRAME -> frame.copy();
            case PAYLOAD -> slice(frame.payloadOffset(), frame.length());
            case IP_PAYLOAD -> slice(ip.payloadOffset(), ip.end());
            case DATA -> slice(ip.dataOffset(), ip.end());
            case NAME -> slice(stream.nameOffset(), stream.nameOffset() + stream.nameLength());
        };
    }

    int number(Field field) {
        return switch (field) {
            case ETHERTYPE -> frame.etherType();
            case VLAN_ID -> frame.hasVlanTag() ? frame.tagControl() % 4096 : ABSENT;
            case VLAN_PRIORITY -> frame.hasVlanTag() ? frame.tagControl() / 8192 : ABSENT;
            case IP_VERSION -> ip.version();
            case IP_PROTOCOL -> ip.protocol();
            case IP_FRAGMENT -> ip.version() == ABSENT ? ABSENT : ip.isFragment() ? 1 : 0;
            case IP_OPTIONS -> ip.version() == ABSENT ? ABSENT : ip.hasOptions() ? 1 : 0;
            case SOURCE_PORT -> ip.sourcePort();
            case DESTINATION_PORT -> ip.destinationPort();
            case ICMP_TYPE -> ip.icmpType();
            case APPID -> stream.appId();
            case SIMULATED -> stream.appId() == ABSENT ? ABSENT : stream.simulated() ? 1 : 0;
            case PDU_SIMULATED -> stream.appId() == ABSENT ? ABSENT : SimulationFlag.isInPdu(frame) ? 1 : 0;
            case NAME_LENGTH -> stream.nameOffset() == ABSENT ? ABSENT : stream.nameLength();
        };
    }

    private boolean holdsPrefix(Match.Prefix prefix) {
        byte[] network = prefix.network().getAddress();
        boolean source = prefix.end() == Match.End.SOURCE;
        int at = network.length == 4 ? (source ? 12 : 16) : (source ? 8 : 24);
        return ip.version() == (network.length == 4 ? 4 : 6)
                && new BigInteger(1, part(OffsetBase.PAYLOAD), at, network.length)
                                .xor(new BigInteger(1, network))
                                .bitLength()
                        <= network.length * 8 - prefix.length();
    }

    private byte[] slice(int from, int to) {
        return from == ABSENT ? new byte[0] : Arrays.copyOfRange(frame.bytes(), from, to);
    }
}
