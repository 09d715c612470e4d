package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.authority.store.AuthorityState;
import org.cep.core.control.Enrolment;
import org.cep.core.control.Token;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgilityCommandsTest {
    @TempDir
    private Path folder;

    private AuthorityFixture office;

    @BeforeEach
    void init() {
        office = new AuthorityFixture(folder.resolve("state")).init();
    }

    @Test
    void withdrawalAndRotationReachABusThatIsMadeLater() {
        office.succeed("algorithms", "--withdraw", "ml-kem-512,hqc-128");
        office.succeed("rotate-key");
        office.succeed("algorithms", "--allow", "HQC-128");

        Directory directory = office.enrol(
                        Token.parse(office.succeed("invite", "b", "--bus", "lan-b", "--device", "02:00:00:00:00:09")))
                .directory()
                .directory();

        assertThat(directory.successions()).hasSize(1);
        assertThat(directory.allowed().orElseThrow().kems()).contains("HQC-128").doesNotContain("ML-KEM-512");
        assertThat(office.succeed("algorithms")).containsPattern("ML-KEM-512 +kem +withdrawn");
        assertThat(office.succeed("audit")).contains("the list of algorithms", "the authority's key 1");
    }

    @Test
    void badWithdrawalsAreRefused() {
        assertThat(office.refusal("algorithms", "--withdraw", "ML-KEM-786")).contains("ML-KEM-768");
        assertThat(office.refusal("algorithms", "--withdraw", "ML-DSA-44,ML-DSA-65,ML-DSA-87"))
                .contains("nothing for protection.identity");
    }

    @Test
    void withdrawnIdentityCannotEnrol() {
        office.succeed("algorithms", "--withdraw", "ML-DSA-44");

        assertThat(office.refusal(office.invite("relay", 1))).contains("ML-DSA-44 is withdrawn");
    }

    @Test
    void tokenOutlivesRotations() {
        Token token = office.invite("relay", 1);
        office.succeed("rotate-key", "--identity", "slh-dsa-sha2-128f");
        office.succeed("rotate-key", "--identity", "ML-DSA-65");

        Enrolment.Accepted accepted = office.enrol(token);

        Identity trusted = accepted.membership().authority();
        assertThat(trusted.algorithm()).isEqualTo("ML-DSA-65");
        assertThat(SignedDirectory.decode(accepted.directory().encode(), trusted, Algorithms.standard())
                        .serial())
                .isEqualTo(3);
    }

    @Test
    void rotationThatLostPowerBeforeItsKeyWasInPlaceIsFinished() throws IOException {
        Path key = folder.resolve("state/authority.key");
        byte[] old = Files.readAllBytes(key);
        office.succeed("rotate-key");
        byte[] next = Files.readAllBytes(key);
        Files.move(key, folder.resolve("state/authority-next.key"));
        Files.write(key, old);

        office.succeed("backup", folder.resolve("backup").toString());

        assertThat(key).hasBinaryContent(next);
        assertThat(folder.resolve("state/authority-next.key")).doesNotExist();
    }

    @Test
    void backupFromBeforeARotationMergesAndLeavesTheNewKey() {
        office.enrol(office.invite("relay", 1));
        office.succeed("backup", folder.resolve("backup").toString());
        office.succeed("rotate-key");
        Identity current = AuthorityState.at(folder.resolve("state")).signer().identity();

        assertThat(office.succeed("restore", folder.resolve("backup").toString()))
                .contains("Nothing was changed");
        assertThat(AuthorityState.at(folder.resolve("state")).signer().identity())
                .isEqualTo(current);
    }
}
