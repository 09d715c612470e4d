package org.cep.host.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.host.cli.Failures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDirectoryTest {
    @TempDir
    Path root;

    private StateDirectory state;

    @BeforeEach
    void create() {
        state = new StateDirectory(root.resolve("var/cep")).create();
    }

    @Test
    void folderAndFilesAreTheOwnersAloneEvenWhereALooserFileWas() throws IOException {
        for (String name : List.of("key", "key.new")) {
            Files.setPosixFilePermissions(
                    Files.writeString(state.file(name), "left by a crash"),
                    PosixFilePermissions.fromString("rw-rw-rw-"));
        }
        state.write("key", new byte[] {1});

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state.path())))
                .isEqualTo("rwx------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(state.file("key"))))
                .isEqualTo("rw-------");
        assertThat(state.file("key")).hasBinaryContent(new byte[] {1});
        assertThat(state.has("key.new")).isFalse();
    }

    @Test
    void whatRootMakesBelongsToTheFoldersOwner() throws IOException {
        assumeTrue(Files.getAttribute(root, "unix:uid").equals(0), "only root can give a file away");
        Files.setAttribute(state.path(), "unix:uid", 990);
        Files.setAttribute(state.path(), "unix:gid", 991);

        state.write("key", new byte[] {1});
        state.lock("nobody").close();

        for (String name : List.of("key", "lock")) {
            assertThat(Files.readAttributes(state.file(name), "unix:uid,gid"))
                    .isEqualTo(Map.of("uid", 990, "gid", 991));
        }
    }

    @Test
    void lockFollowsNoLinkOutOfTheFolder() throws IOException {
        Files.createSymbolicLink(state.file("lock"), root.resolve("elsewhere"));

        assertThatThrownBy(() -> state.lock("nobody")).isInstanceOf(UncheckedIOException.class);
        assertThat(root.resolve("elsewhere")).doesNotExist();
    }

    @Test
    void fileIsReplacedAndNeverWrittenInPlace() throws IOException {
        state.write("directory", new byte[] {1, 1});
        try (InputStream reader = Files.newInputStream(state.file("directory"))) {
            state.write("directory", new byte[] {2});

            assertThat(reader.readAllBytes()).containsExactly(1, 1);
        }
        assertThat(state.file("directory")).hasBinaryContent(new byte[] {2});
    }

    @Test
    void failedWriteLeavesTheOldFile() throws IOException {
        state.write("directory", new byte[] {1});
        Files.createDirectories(state.file("directory.new/in-the-way"));

        assertThatThrownBy(() -> state.write("directory", new byte[] {2}))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("cannot write " + state.file("directory"));
        assertThat(state.file("directory")).hasBinaryContent(new byte[] {1});
    }

    @Test
    void whateverIsWrongWithAFileNamesIt() throws IOException {
        Files.createDirectory(state.file("folder"));
        state.write("garbled", new byte[] {1});
        try (FileChannel huge =
                FileChannel.open(state.file("huge"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            huge.write(ByteBuffer.allocate(1), 32 << 20);
        }
        Map.of(
                        "folder",
                        "not a regular file",
                        "garbled",
                        "cut short",
                        "huge",
                        "larger than 32 MiB",
                        "missing",
                        "no such file")
                .forEach((name, cause) -> assertThatThrownBy(
                                () -> state.read(name, bytes -> WireReader.whole(bytes, "it", WireReader::i64)))
                        .extracting(Failures::describe)
                        .asString()
                        .startsWith(state.file(name) + ": ")
                        .contains(cause));
    }

    @Test
    void folderHasOneHolderAtATime() throws IOException {
        try (var _ = state.lock("first")) {
            assertThatThrownBy(() -> state.lock("cep run has it"))
                    .hasMessage(state.path() + " is in use: cep run has it");
        }
        state.lock("free again").close();
    }

    @Test
    void fileInPlaceOfTheFolderIsNamed() throws IOException {
        Path file = Files.createFile(root.resolve("file"));

        assertThatThrownBy(new StateDirectory(file)::create)
                .isInstanceOf(Problem.class)
                .hasMessageContaining(file + ": a file of that name is in the way");
    }
}
