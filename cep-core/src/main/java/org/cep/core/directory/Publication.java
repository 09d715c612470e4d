package org.cep.core.directory;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * A device has sent a stream.
 *
 * @param address that of its frames
 * @param text its gocbRef or svID
 */
public record Publication(StreamAddress address, Bytes text, MacAddress device) {
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})?");
    private static final Pattern SAMPLED_VALUES = Pattern.compile("([^@]+)@(?:0[xX])?(\\p{XDigit}{1,4})");

    public Publication {
        var _ = StreamName.of(address, text);
    }

    /** Reads what {@link StreamName#toString} wrote. That tells of no device and no destination. */
    public static Publication parse(String typed) {
        Matcher sv = SAMPLED_VALUES.matcher(typed);
        if (!sv.matches() && typed.contains("@")) {
            throw new Problem(Text.quote(typed) + " is neither a gocbRef nor of the form svID@0x4000");
        }
        StreamAddress address = sv.matches()
                ? new StreamAddress(EtherType.SV, new MacAddress(0), Integer.parseInt(sv.group(2), 16))
                : new StreamAddress(EtherType.GOOSE, new MacAddress(0), StreamAddress.ANY_APPID);
        String escaped = new String(
                (sv.matches() ? sv.group(1) : typed).getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
        String text = ESCAPE.matcher(escaped).replaceAll(escape -> {
            if (escape.group(1) == null) {
                throw new Problem("in " + Text.quote(typed) + ", two hexadecimal digits must follow each %");
            }
            return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1))));
        });
        return new Publication(address, Bytes.of(text.getBytes(StandardCharsets.ISO_8859_1)), LearnedStream.NO_DEVICE);
    }

    public StreamName name() {
        return StreamName.of(address, text);
    }

    public static Publication read(WireReader in) {
        return new Publication(StreamAddress.read(in), in.blob(), new MacAddress(in.u48()));
    }

    public WireWriter write(WireWriter out) {
        return address.write(out).blob(text).u48(device.bits());
    }
}
