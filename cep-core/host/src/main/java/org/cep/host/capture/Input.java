package org.cep.host.capture;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.cep.core.wire.Problem;

/** The bytes of a capture, and the place reached in them for messages. */
final class Input {
    private final String name;
    private final InputStream stream;
    private ByteOrder order = ByteOrder.BIG_ENDIAN;
    private long position;
    private long recordStart;
    private long frames;

    Input(String name, InputStream stream) {
        this.name = name;
        this.stream = stream;
    }

    void order(ByteOrder next) {
        order = next;
    }

    /** Starts the next record, if the file has one. */
    boolean nextRecord() throws IOException {
        recordStart = position;
        stream.mark(1);
        boolean more = stream.read() >= 0;
        stream.reset();
        return more;
    }

    ByteBuffer read(int count) throws IOException {
        byte[] bytes = stream.readNBytes(count);
        position += bytes.length;
        if (bytes.length < count) {
            throw new Problem("%s: the file is cut short at byte %d, after %d whole frames%s"
                    .formatted(name, position, frames, frames == 0 ? "" : "; editcap can save those to a new file"));
        }
        return ByteBuffer.wrap(bytes).order(order);
    }

    /** Reads rather than seeks, because a seek passes the end of a file unnoticed. */
    void skip(long count) throws IOException {
        for (long left = count; left > 0; left -= CaptureReader.MAX_RECORD) {
            read((int) Math.min(left, CaptureReader.MAX_RECORD));
        }
    }

    /**
     * Makes the next frame from a record's data.
     *
     * @param wireLength the length before any snapping
     * @param checksumLength how much of that is the frame check sequence
     */
    CapturedFrame frame(int linkType, long epochNanos, byte[] data, long wireLength, int checksumLength) {
        long number = frames + 1;
        LinkType link = LinkType.of(linkType)
                .orElseThrow(() -> problem("frame %d has link type %d; only Ethernet and Linux cooked captures are read"
                        .formatted(number, linkType)));
        if (data.length < wireLength - checksumLength) {
            throw problem("frame %d was snapped to %d of its %d bytes; capture whole frames, as tcpdump -s 0 does"
                    .formatted(number, data.length, wireLength));
        }
        int length = (int) Math.max(0, Math.max(wireLength, data.length) - checksumLength);
        if (length < link.cookedLength()) {
            throw damaged("a frame is shorter than its Linux cooked header");
        }
        frames = number;
        byte[] whole = length == data.length ? data : Arrays.copyOf(data, length);
        return new CapturedFrame(number, epochNanos, link.ethernet(whole), link != LinkType.ETHERNET);
    }

    int recordLength(int claimed) {
        if (claimed < 0 || claimed > CaptureReader.MAX_RECORD) {
            throw damaged("a frame claims %d bytes, and the limit is %d"
                    .formatted(Integer.toUnsignedLong(claimed), CaptureReader.MAX_RECORD));
        }
        return claimed;
    }

    Problem damaged(String what) {
        return problem(
                "the file is damaged at byte %d, after %d whole frames: %s".formatted(recordStart, frames, what));
    }

    Problem problem(String what) {
        return new Problem(name + ": " + what);
    }
}
