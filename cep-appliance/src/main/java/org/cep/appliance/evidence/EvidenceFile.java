package org.cep.appliance.evidence;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.file.StateDirectory;

/**
 * Everything that one CEP has kept, in one file. It holds no secret, and nothing in it is believed unchecked.
 *
 * <pre>
 * | "CEP evidence\n" | u8 version | record ... | u8 0 |
 * record   u8 1, blob directory      or      u8 2, blob statement that rests on the directory before it
 * </pre>
 */
public final class EvidenceFile {
    private static final byte[] MAGIC = "CEP evidence\n".getBytes(StandardCharsets.US_ASCII);
    private static final int VERSION = 1;
    private static final int END = 0;
    private static final int DIRECTORY = 1;
    private static final int STATEMENT = 2;
    private static final int MAX_RECORD = 2 * Directory.MAX_BYTES;

    private EvidenceFile() {}

    /** Writes a new file and returns the number of its statements. The CEP may be running. */
    public static int export(Path state, Path file, Consumer<String> warnings) throws IOException {
        StateDirectory folder = EvidenceStore.folderIn(state);
        boolean exists =
                new StateDirectory(state).has(folder.path().getFileName().toString());
        Map<String, List<Entry>> byDirectory = (exists ? Entry.in(folder) : List.<Entry>of())
                .stream().collect(Collectors.groupingBy(Entry::directoryFile, LinkedHashMap::new, Collectors.toList()));
        if (byDirectory.isEmpty()) {
            throw new Problem(
                    state + " holds no evidence: this CEP has neither made nor been granted a key that signs frames");
        }
        OutputStream created = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
        try (var out = new DataOutputStream(new BufferedOutputStream(created))) {
            out.write(MAGIC);
            out.write(VERSION);
            int statements = 0;
            for (var group : byDirectory.entrySet()) {
                if (copy(folder, group.getKey(), DIRECTORY, out, warnings)) {
                    for (Entry entry : group.getValue()) {
                        statements += copy(folder, entry.file(), STATEMENT, out, warnings) ? 1 : 0;
                    }
                }
            }
            out.write(END);
            return statements;
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw new Problem("cannot write " + file + ": " + Failures.describe(e), e);
        }
    }

    /** Hands over each record in turn. */
    static void read(Path file, Consumer<byte[]> directories, Consumer<byte[]> statements) throws IOException {
        if (Files.isDirectory(file)) {
            throw new Problem(file + ": this is a directory; cep evidence makes the file that is needed");
        }
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
                throw new Problem("this is not a file that cep evidence wrote");
            }
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new Problem("it has version " + version + ", and this release knows version " + VERSION);
            }
            for (int number = 1, kind; (kind = in.readUnsignedByte()) != END; number++) {
                int length = in.readInt();
                if (kind > STATEMENT || length < 0 || length > MAX_RECORD) {
                    throw new Problem("record " + number + " is damaged");
                }
                byte[] record = new byte[length];
                in.readFully(record);
                (kind == DIRECTORY ? directories : statements).accept(record);
            }
            if (in.read() >= 0) {
                throw new Problem("it has bytes left over; give each evidence file with an --evidence of its own");
            }
        } catch (EOFException e) {
            throw new Problem(file + ": it is cut short", e);
        } catch (Problem e) {
            throw new Problem(file + ": " + e.getMessage(), e);
        }
    }

    private static boolean copy(
            StateDirectory folder, String name, int kind, DataOutputStream out, Consumer<String> warnings)
            throws IOException {
        byte[] record;
        try {
            record = folder.read(name, bytes -> bytes);
        } catch (UncheckedIOException | Problem e) {
            warnings.accept("left out " + Failures.describe(e));
            return false;
        }
        out.write(kind);
        out.writeInt(record.length);
        out.write(record);
        return true;
    }
}
