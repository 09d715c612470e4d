package org.cep.host.capture;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;

/**
 * Reads a pcap or pcapng file one frame at a time, in constant memory. Whatever is wrong with the file ends in a
 * {@link Problem} that names the file and the place; the frames before that place have been handed over by then.
 */
public final class CaptureReader implements AutoCloseable {
    /** The longest record, which is tcpdump's and Wireshark's limit too. A frame may be shorter than its header. */
    public static final int MAX_RECORD = 262_144;

    private final InputStream stream;
    private final Format format;

    private CaptureReader(InputStream stream, Format format) {
        this.stream = stream;
        this.format = format;
    }

    public static CaptureReader open(Path file) throws IOException {
        String name = Text.printable(file.toString());
        if (Files.isDirectory(file)) {
            throw new Problem(name + ": this is a directory, not a capture file");
        }
        return open(name, Files.newInputStream(file));
    }

    /** Takes over a stream; messages call it by the given name. */
    public static CaptureReader open(String name, InputStream source) throws IOException {
        InputStream stream = new BufferedInputStream(source, 1 << 16);
        try {
            stream.mark(Integer.BYTES);
            byte[] magic = stream.readNBytes(Integer.BYTES);
            stream.reset();
            return new CaptureReader(stream, recognise(magic, new Input(name, stream)));
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    /** The next frame, or null at the end of the file. */
    public @Nullable CapturedFrame next() throws IOException {
        return format.next();
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private static Format recognise(byte[] magic, Input input) throws IOException {
        if (magic.length < Integer.BYTES) {
            throw input.problem(magic.length == 0 ? "the file is empty" : "this is too short to be a capture file");
        }
        int word = BigEndian.i32(magic, 0);
        if (word == Pcapng.SECTION) {
            return new Pcapng(input);
        }
        if (Pcap.isMagic(word) || Pcap.isMagic(Integer.reverseBytes(word))) {
            return new Pcap(input, Pcap.isMagic(word) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        }
        String unpacker = unpacker(word);
        throw input.problem(
                unpacker != null
                        ? "this file is compressed; unpack it first with " + unpacker
                        : "this is not a pcap or pcapng file; if Wireshark opens it, save it as pcapng there");
    }

    private static @Nullable String unpacker(int magic) {
        return switch (magic) {
            case 0x28B52FFD -> "unzstd";
            case 0x04224D18 -> "unlz4";
            case 0xFD377A58 -> "unxz";
            case 0x504B0304 -> "unzip";
            case 0x377ABCAF -> "7z";
            default -> magic >>> 16 == 0x1F8B ? "gunzip" : magic >>> 8 == 0x425A68 ? "bunzip2" : null;
        };
    }
}
