package org.cep.host.yaml;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Reads one YAML document. Scalars stay as they were typed; what they mean is for the reader of each key to say. */
public final class Yaml {
    public static final int MAX_BYTES = 1 << 20;

    private Yaml() {}

    public static Node read(Path file) {
        return read(file, MAX_BYTES);
    }

    /** Reads a file of up to {@code maxBytes}, a whole number of MiB. The limit on values grows in step. */
    public static Node read(Path file, int maxBytes) {
        return TreeReader.read(load(file, maxBytes), file.toString(), maxBytes, null);
    }

    /** Reads bytes that messages will call {@code fileName}. */
    public static Node parse(byte[] bytes, String fileName) {
        return TreeReader.read(bytes, fileName, MAX_BYTES, null);
    }

    /** The value of one top-level key. Parsing stops there, so the rest of the file need not be valid. */
    public static Node readKey(Path file, String key) {
        return TreeReader.read(load(file, MAX_BYTES), file.toString(), MAX_BYTES, key)
                .only(key)
                .require(key);
    }

    /** A file's text as the parser would get it, line for line. */
    public static String text(Path file) {
        byte[] bytes = load(file, MAX_BYTES);
        var _ = parse(bytes, file.toString());
        try (SourceText text = new SourceText(bytes, file.toString())) {
            return text.readAllAsString();
        } catch (IOException e) {
            throw new UncheckedIOException("bytes in memory cannot fail to be read", e);
        }
    }

    private static byte[] load(Path file, int maxBytes) {
        String name = Text.printable(file.toString());
        if (Files.isDirectory(file)) {
            throw new Problem(name + ": this is a folder; name the YAML file itself");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(maxBytes + 1);
        } catch (NoSuchFileException e) {
            throw new Problem(name + ": there is no such file", e);
        } catch (AccessDeniedException e) {
            throw new Problem(name + ": this user may not read the file", e);
        } catch (IOException e) {
            throw new Problem(name + ": cannot read the file: " + Text.printable(String.valueOf(e.getMessage())), e);
        }
    }
}
