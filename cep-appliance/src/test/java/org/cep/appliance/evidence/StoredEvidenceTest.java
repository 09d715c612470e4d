package org.cep.appliance.evidence;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Identity;
import org.cep.core.keys.KeyStatement;
import org.cep.core.plan.Scope;
import org.cep.host.file.AuthorityKeyFile;
import org.cep.host.file.StateDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Reads what release 0.1.0 wrote for a subscriber of a signing publisher with one pairwise and one shared stream: its
 * evidence folder, the file exported from that, the authority's key, and a capture of one signed frame.
 */
class StoredEvidenceTest {
    private final Path stored;
    private final Identity authority;
    private final List<String> warnings = new ArrayList<>();

    StoredEvidenceTest() throws URISyntaxException {
        stored = Path.of(requireNonNull(StoredEvidenceTest.class.getResource("release-0.1.0"))
                .toURI());
        authority = AuthorityKeyFile.read(stored.resolve("authority.yaml"));
    }

    @Test
    void everyStatementOfAnOldFileIsTracedToTheAuthority() throws IOException {
        List<KeyStatement> statements = new ArrayList<>();
        EvidenceFile.read(
                stored.resolve("bay.evidence"),
                _ -> {},
                bytes -> statements.add(Statement.decode(bytes).key()));
        AttestedKeys keys = attestedKeys();

        assertThat(statements)
                .hasSize(6)
                .anyMatch(statement -> statement.scope() instanceof Scope.StoredCopy)
                .allSatisfy(statement -> assertThat(keys.forKey(statement.keyId()))
                        .isNotEmpty()
                        .allMatch(key -> key.sender().name().equals("relay")));
        assertThat(warnings).isEmpty();
    }

    @Test
    void anOldFolderOpensAndExportsTheSameFile(@TempDir Path state) throws IOException {
        StateDirectory folder = EvidenceStore.folderIn(state).create();
        try (Stream<Path> files = Files.list(stored.resolve("folder"))) {
            for (Path file : files.toList()) {
                folder.write(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        var _ = new EvidenceStore(folder, EvidenceStore.LIMIT_BYTES);

        assertThat(EvidenceFile.export(state, state.resolve("again"), warnings::add))
                .isEqualTo(6);
        assertThat(state.resolve("again")).hasSameBinaryContentAs(stored.resolve("bay.evidence"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void anOldCaptureIsNamedAsOfAnotherWireVersion() throws IOException {
        StringWriter out = new StringWriter();

        int status = new Verification(authority, attestedKeys(), false, false)
                .run(stored.resolve("bus.pcap"), new PrintWriter(out));

        assertThat(out.toString()).contains("2 other-version: an envelope of another wire version");
        assertThat(status).isEqualTo(Verification.UNPROVEN);
    }

    private AttestedKeys attestedKeys() throws IOException {
        AttestedKeys keys = new AttestedKeys(authority, Algorithms.standard());
        keys.read(stored.resolve("bay.evidence"), warnings::add);
        return keys;
    }
}
