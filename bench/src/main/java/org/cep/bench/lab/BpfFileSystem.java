package org.cep.bench.lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One host's own BPF file system, which keeps a CEP's kernel path from one process to the next. */
record BpfFileSystem(Path mountPoint) {
    /** "ip netns exec" gives each command a new /sys, so each command mounts it again. */
    static final String BIND = "mount -n --bind \"$0\" /sys/fs/bpf && exec \"$@\"";

    /** Only the machine's own root may mount one. The root of a user namespace may not. */
    static boolean isAllowed() {
        try {
            return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)
                    && Files.readString(Path.of("/proc/self/uid_map")).contains("4294967295");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty where the rights or the kernel do not allow it. */
    static Optional<BpfFileSystem> mount(Path mountPoint) {
        Invocation mount = Invocation.of("sh", "-ec", "mkdir \"$0\"; mount -n -t bpf none \"$0\"", mountPoint);
        return mount.attempt().exitCode() == 0 ? Optional.of(new BpfFileSystem(mountPoint)) : Optional.empty();
    }

    /** The words that run the rest of a command with this at /sys/fs/bpf. */
    List<String> wrapper() {
        return List.of("sh", "-c", BIND, mountPoint.toString());
    }

    /** The programs and maps that CEPs have pinned. */
    List<Path> pins() {
        try (Stream<Path> found = Files.find(
                mountPoint, 3, (path, file) -> file.isRegularFile() && path.startsWith(mountPoint.resolve("cep")))) {
            return found.toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void empty() {
        Invocation.of("rm", "-rf", mountPoint.resolve("cep")).output();
    }

    void unmount() {
        Invocation.of("umount", "-n", "--lazy", mountPoint).output();
    }
}
