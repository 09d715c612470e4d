package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.cep.core.directory.Stage;
import org.cep.host.file.AuthorityKeyFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicKeyTest {
    @Test
    void publicKeyStaysTheFirstAfterARotationAndOverwritesNothing(@TempDir Path folder) {
        Operator operator = new Operator(folder.resolve("state"));
        Path file = folder.resolve("authority.pub");
        String made = operator.does("init", "--listen", "192.0.2.1:61850").output();
        operator.enrols(Stage.ENFORCE, "relay");
        operator.does("rotate-key");

        operator.does("public-key", "--output", file);

        assertThat(made).contains(AuthorityKeyFile.read(file).fingerprint().toString());
        assertThat(file).content().isEqualTo(operator.does("public-key").output());
        assertThat(operator.attempts("public-key", "--output", file).errors()).contains("in the way");
    }
}
