package org.cep.appliance.evidence;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.crypto.Hashes;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.keys.Attestation;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.cep.host.file.StateDirectory;

/**
 * The statements that a CEP keeps, a file each, and the directories that they rest on. A directory is written before
 * its first statement and removed after its last, so a crash leaves nothing worse than a file to sweep up.
 */
final class EvidenceStore {
    static final long LIMIT_BYTES = 128 << 20;

    /** Left free, so that the evidence is never why the CEP cannot store its directory. */
    private static final long SPARE_BYTES = 8 << 20;

    private static final int BLOCK = 4096;

    private final StateDirectory folder;
    private final long limitBytes;
    private final List<Entry> entries;
    private long usedBytes;

    EvidenceStore(StateDirectory folder, long limitBytes) throws IOException {
        this.folder = folder.create();
        this.limitBytes = limitBytes;
        entries = new ArrayList<>(Entry.in(folder));
        Set<String> needed = entries.stream().map(Entry::directoryFile).collect(Collectors.toSet());
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.path(), "{statement,directory}-*")) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                if (name.endsWith(".new") || (name.startsWith("directory") && !needed.contains(name))) {
                    Files.delete(file);
                } else {
                    usedBytes += onDisk(Files.size(file));
                }
            }
        }
    }

    static StateDirectory folderIn(Path state) {
        return new StateDirectory(state.resolve("evidence"));
    }

    /** After a failure the folder must be opened afresh. */
    void keep(Attestation attestation) throws IOException {
        SignedDirectory directory = attestation.directory();
        byte[] statement = new Statement(attestation.publisher(), attestation.statement(), directory.digest()).encode();
        Entry entry = new Entry(
                entries.isEmpty() ? 1 : entries.getLast().number() + 1,
                attestation.publisher(),
                BigEndian.i64(directory.digest().array(), 0),
                BigEndian.i64(Hashes.sha256(statement), 0));
        if (entries.stream().anyMatch(kept -> kept.hash() == entry.hash())) {
            return;
        }
        if (folder.path().toFile().getUsableSpace()
                < SPARE_BYTES + 2L * directory.announcement().length()) {
            throw new Problem("the disk of " + folder.path() + " is nearly full");
        }
        if (!folder.has(entry.directoryFile())) {
            write(entry.directoryFile(), directory.encode());
        }
        write(entry.file(), statement);
        entries.add(entry);
        while (usedBytes > limitBytes && entries.size() > 1) {
            remove(leastNeeded());
        }
    }

    /** The oldest of the owner that has most, so that one who makes keys without end pushes out only its own. */
    private Entry leastNeeded() {
        List<Entry> earlier = entries.subList(0, entries.size() - 1);
        Map<Long, Long> counts = entries.stream().collect(Collectors.groupingBy(Entry::owner, Collectors.counting()));
        return Collections.min(
                earlier,
                Comparator.<Entry>comparingLong(entry -> -counts.getOrDefault(entry.owner(), 0L))
                        .thenComparingLong(Entry::number));
    }

    private void remove(Entry entry) throws IOException {
        entries.remove(entry);
        delete(entry.file());
        if (entries.stream().noneMatch(kept -> kept.directory() == entry.directory())) {
            delete(entry.directoryFile());
        }
    }

    private void write(String name, byte[] contents) {
        folder.write(name, contents);
        usedBytes += onDisk(contents.length);
    }

    private void delete(String name) throws IOException {
        usedBytes -= onDisk(Files.size(folder.file(name)));
        folder.delete(name);
    }

    private static long onDisk(long size) {
        return Math.ceilDiv(size, BLOCK) * BLOCK;
    }
}
