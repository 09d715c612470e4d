package org.cep.appliance.evidence;

import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.cep.core.bypass.FrameDescription;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/**
 * What a frame says that it is.
 *
 * @param protocol empty if it cannot be read
 * @param stream the gocbRef or first svID
 * @param counts stNum and sqNum, or the first smpCnt
 */
record Contents(
        MacAddress source,
        MacAddress destination,
        String protocol,
        String stream,
        @Nullable Integer appId,
        Map<String, Long> counts) {
    private static final Map<Integer, String> GOOSE_COUNTS = Map.of(0x85, "stNum", 0x86, "sqNum");
    private static final Map<Integer, String> SV_COUNTS = Map.of(0x82, "smpCnt");
    private static final int MAX_NAME = 255;
    private static final int MAX_COUNT_BYTES = 5;

    static Contents unreadable(MacAddress source, MacAddress destination) {
        return new Contents(source, destination, "", "", null, Map.of());
    }

    static Contents of(Frame frame) {
        StreamHeader header = new StreamHeader().wrap(frame);
        String name = FrameDescription.streamName(frame).orElse("");
        return new Contents(
                new MacAddress(frame.source()),
                new MacAddress(frame.destination()),
                FrameDescription.protocol(frame),
                Text.printable(name.substring(0, Math.min(name.length(), MAX_NAME))),
                header.appId() == Frame.ABSENT ? null : header.appId(),
                counts(frame, header));
    }

    /** Reads the BER elements that follow the name, up to the data. */
    private static Map<String, Long> counts(Frame frame, StreamHeader header) {
        Map<Integer, String> wanted = frame.etherType() == EtherType.GOOSE ? GOOSE_COUNTS : SV_COUNTS;
        Map<String, Long> counts = new LinkedHashMap<>();
        byte[] bytes = frame.bytes();
        int end = header.nameOffset() == Frame.ABSENT ? 0 : StreamHeader.apduEnd(frame);
        for (int at = header.nameOffset() + header.nameLength(); at + 2 <= end && counts.size() < wanted.size(); ) {
            String name = wanted.get(BigEndian.u8(bytes, at++));
            long length = BigEndian.u8(bytes, at++);
            if (length >= 0x80) {
                int digits = (int) length - 0x80;
                length = digits <= Integer.BYTES && at + digits <= end ? unsigned(bytes, at, digits) : end;
                at += digits;
            }
            if (at + length > end) {
                break;
            }
            if (name != null && length > 0 && length <= MAX_COUNT_BYTES) {
                counts.putIfAbsent(name, unsigned(bytes, at, (int) length));
            }
            at += (int) length;
        }
        return counts;
    }

    private static long unsigned(byte[] bytes, int at, int length) {
        return new BigInteger(1, bytes, at, length).longValue();
    }

    String title() {
        return protocol.isEmpty() ? "-" : protocol + (stream.isEmpty() ? "" : " " + stream);
    }

    String position() {
        return counts.entrySet().stream()
                .map(count -> count.getKey() + " " + count.getValue())
                .collect(Collectors.joining(" "));
    }
}
