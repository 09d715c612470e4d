package org.cep.host.config;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.regex.Pattern;
import org.cep.core.bypass.Match;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Reads the addresses in a match. */
final class Addresses {
    private static final int MAC_BITS = 48;

    // Stricter than InetAddress, which reads "10.1" as 10.0.0.1; other tools read a leading zero as octal.
    private static final Pattern IPV4 = Pattern.compile("(?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2})");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}:.]{2,45}");
    private static final Pattern LENGTH = Pattern.compile("\\d{1,3}");

    private Addresses() {}

    /** An address, alone or followed by a slash and a mask or a prefix length. */
    static Match mac(Match.End end, String text) {
        String[] parts = text.split("/", 2);
        MacAddress address = MacAddress.parse(parts[0]);
        MacAddress mask = parts.length == 1 ? Match.Mac.EXACT : macMask(parts[1].strip());
        if ((address.bits() & ~mask.bits()) != 0) {
            throw new Problem(Text.quote(text) + " has bits set that its mask ignores; did you mean '"
                    + new MacAddress(address.bits() & mask.bits()) + "/" + parts[1].strip()
                    + "', or the address alone?");
        }
        return new Match.Mac(end, address, mask);
    }

    /** An address, alone or followed by a slash and a prefix length or an IPv4 netmask. */
    static Match prefix(Match.End end, String text) {
        String[] parts = text.split("/", 2);
        InetAddress network = ip(parts[0].strip());
        byte[] bytes = network.getAddress();
        int length = parts.length == 1 ? bytes.length * 8 : prefixLength(parts[1].strip(), bytes.length * 8);
        for (int bit = length; bit < bytes.length * 8; bit++) {
            if ((bytes[bit / 8] & (0x80 >> (bit % 8))) != 0) {
                throw new Problem(Text.quote(text) + " could mean one host or its network; for the host remove the '/"
                        + parts[1].strip() + "', and for the network zero the host's part, as in 192.0.2.0/24");
            }
        }
        return new Match.Prefix(end, network, length);
    }

    private static MacAddress macMask(String text) {
        if (!LENGTH.matcher(text).matches()) {
            return MacAddress.parse(text);
        }
        long all = Match.Mac.EXACT.bits();
        return new MacAddress(all & ~(all >>> prefixLength(text, MAC_BITS)));
    }

    private static int prefixLength(String text, int max) {
        if (LENGTH.matcher(text).matches() && Integer.parseInt(text) <= max) {
            return Integer.parseInt(text);
        }
        if (max == Integer.SIZE && IPV4.matcher(text).matches()) {
            int mask = BigEndian.i32(ip(text).getAddress(), 0);
            // A mask of zeros is everything as a netmask and one host as a switch's wildcard mask.
            if (mask != 0 && Integer.bitCount(mask) + Integer.numberOfTrailingZeros(mask) == Integer.SIZE) {
                return Integer.bitCount(mask);
            }
        }
        throw new Problem(Text.quote(text) + " is not a prefix length from 0 to " + max);
    }

    private static InetAddress ip(String text) {
        String refusal =
                Text.quote(text) + " is not an IP address without leading zeros, such as 192.0.2.7 or 2001:db8::7";
        try {
            if (IPV4.matcher(text).matches()) {
                return InetAddress.ofLiteral(text);
            }
            if (IPV6.matcher(text).matches() && Inet6Address.ofLiteral(text) instanceof Inet6Address address) {
                return address;
            }
        } catch (IllegalArgumentException e) {
            throw new Problem(refusal, e);
        }
        throw new Problem(refusal);
    }
}
