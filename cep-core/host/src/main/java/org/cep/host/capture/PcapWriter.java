package org.cep.host.capture;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes Ethernet frames as a pcap file with times in nanoseconds. */
public final class PcapWriter implements AutoCloseable {
    private final OutputStream stream;

    public PcapWriter(OutputStream sink) throws IOException {
        stream = new BufferedOutputStream(sink);
        stream.write(ByteBuffer.allocate(Pcap.FILE_HEADER)
                .putInt(Pcap.NANOSECOND_MAGIC)
                .putShort((short) 2)
                .putShort((short) 4)
                .putLong(0)
                .putInt(CaptureReader.MAX_RECORD)
                .putInt(LinkType.ETHERNET_CODE)
                .array());
    }

    /** Creates the file, or replaces it. */
    public static PcapWriter create(Path file) throws IOException {
        return new PcapWriter(Files.newOutputStream(file));
    }

    public void write(long epochNanos, byte[] frame, int length) throws IOException {
        stream.write(ByteBuffer.allocate(Pcap.RECORD_HEADER)
                .putInt((int) (epochNanos / 1_000_000_000))
                .putInt((int) (epochNanos % 1_000_000_000))
                .putInt(length)
                .putInt(length)
                .array());
        stream.write(frame, 0, length);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
