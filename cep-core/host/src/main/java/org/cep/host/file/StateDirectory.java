package org.cep.host.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Function;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** A folder that only its owner can read. */
public record StateDirectory(Path path) {
    private static final long MAX_FILE_BYTES = 32 << 20;
    private static final int ROOT = 0;

    public static FileAttribute<?> ownerOnly() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    }

    public StateDirectory create() {
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(requireNonNull(path.toAbsolutePath().getParent()));
                Files.createDirectory(
                        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            return this;
        } catch (IOException e) {
            throw new Problem("cannot make the state directory " + path + ": " + Failures.describe(e), e);
        }
    }

    public Path file(String name) {
        return path.resolve(name);
    }

    public boolean has(String name) {
        if (Files.isDirectory(path) && !Files.isExecutable(path)) {
            throw new Problem(path + ": permission denied; run this as the user who owns it");
        }
        return Files.exists(file(name));
    }

    /** Reads a file; the decoder's complaints get its path. */
    public <T> T read(String name, Function<byte[], T> decoder) {
        try {
            if (Files.exists(file(name)) && !Files.isRegularFile(file(name))) {
                throw new Problem("it is not a regular file");
            }
            if (Files.size(file(name)) > MAX_FILE_BYTES) {
                throw new Problem("it is larger than 32 MiB");
            }
            return decoder.apply(Files.readAllBytes(file(name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (Problem e) {
            throw new Problem(file(name) + ": " + e.getMessage(), e);
        }
    }

    /** Replaces a file with mode 0600. Whenever the process or the power fails, it is the old file or the new one. */
    public void write(String name, byte[] contents) {
        Path draft = file(name + ".new");
        try {
            Files.deleteIfExists(draft);
            try (FileChannel channel = FileChannel.open(
                    draft, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), ownerOnly())) {
                adopt(draft);
                Channels.newOutputStream(channel).write(contents);
                channel.force(true);
            }
            Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE);
            sync();
        } catch (IOException e) {
            throw new Problem("cannot write " + file(name) + ": " + Failures.describe(e), e);
        }
    }

    public void delete(String name) {
        try {
            Files.deleteIfExists(file(name));
            sync();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Claims the folder until the result is closed or the process ends. {@code holder} says who else would have it. */
    public FileChannel lock(String holder) {
        try {
            FileChannel channel = FileChannel.open(
                    file("lock"),
                    Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS),
                    ownerOnly());
            if (!tryLock(channel)) {
                channel.close();
                throw new Problem(path + " is in use: " + holder);
            }
            adopt(file("lock"));
            return channel;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives a file that root has made here to the folder's owner, so that a command under sudo locks no service out. */
    public Path adopt(Path file) throws IOException {
        Object owner = Files.getAttribute(path, "unix:uid");
        if (!owner.equals(ROOT)
                && Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                        .equals(ROOT)) {
            Files.setAttribute(file, "unix:gid", Files.getAttribute(path, "unix:gid"), LinkOption.NOFOLLOW_LINKS);
            Files.setAttribute(file, "unix:uid", owner, LinkOption.NOFOLLOW_LINKS);
        }
        return file;
    }

    /** Makes the folder's list of names survive a power cut. */
    public void sync() throws IOException {
        try (FileChannel folder = FileChannel.open(path)) {
            folder.force(true);
        }
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }
}
