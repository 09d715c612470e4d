package org.cep.core.frame;

import java.util.HexFormat;
import java.util.regex.Pattern;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** A 48-bit Ethernet address. */
public record MacAddress(long bits) implements Comparable<MacAddress> {
    private static final Pattern FORM = Pattern.compile(
            "\\p{XDigit}{2}(?:[:-]\\p{XDigit}{2}){5}|\\p{XDigit}{4}(?:\\.\\p{XDigit}{4}){2}|\\p{XDigit}{12}");

    /** Reads {@code 01:0c:cd:01:00:01}, {@code 01-0C-CD-01-00-01}, {@code 010c.cd01.0001} or twelve bare digits. */
    public static MacAddress parse(String text) {
        String trimmed = text.strip();
        if (!FORM.matcher(trimmed).matches()) {
            throw new Problem(Text.quote(text) + " is not a MAC address, such as 01:0c:cd:01:00:01");
        }
        return new MacAddress(Long.parseLong(trimmed.replaceAll("[:.-]", ""), 16));
    }

    /** Whether an address is multicast or broadcast. */
    public static boolean isGroup(long bits) {
        return (bits & 1L << 40) != 0;
    }

    @Override
    public int compareTo(MacAddress other) {
        return Long.compare(bits, other.bits);
    }

    @Override
    public String toString() {
        byte[] bytes = new byte[6];
        BigEndian.put48(bytes, 0, bits);
        return HexFormat.ofDelimiter(":").formatHex(bytes);
    }
}
