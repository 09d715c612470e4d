package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.cep.appliance.state.CepState;
import org.cep.core.directory.Revocation;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a worn SD card does to a CEP's files. */
class DamagedStateTest {
    private final Rig rig = new Rig();
    private final Cep relay = rig.enrol("relay");
    private final CepState state;

    DamagedStateTest(@TempDir Path folder) {
        state = CepState.at(folder);
        state.folder().write("identity.key", relay.signer().encode().reveal());
        state.folder().write("enrolment", relay.self().membership().encode());
        state.store(rig.signed());
    }

    /** The offsets are of the key's seed, of the name and the id, and of an entry. */
    @ParameterizedTest
    @CsvSource({"identity.key, 30", "enrolment, 4", "enrolment, 10", "directory, 3000"})
    void fileThatIsCutZeroedOrOffByABitIsNamedAndLeftAsItIs(String name, int offset) throws IOException {
        Path file = state.folder().file(name);
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[offset] ^= 1;

        for (byte[] damaged :
                List.of(new byte[0], Arrays.copyOf(whole, whole.length - 1), new byte[whole.length], flipped)) {
            Files.write(file, damaged);
            assertThatThrownBy(this::load)
                    .isInstanceOf(Problem.class)
                    .hasMessageContainingAll(file + ": ", "state is damaged", "cep enroll --replace");
            assertThat(file).hasBinaryContent(damaged);
        }

        Files.write(file, whole);
        assertThat(load().signer().identity()).isEqualTo(relay.signer().identity());
    }

    @Test
    void revokedCepStillStartsAndAMissingFileIsNamed() throws IOException {
        state.store(rig.change(directory -> directory.with(Revocation.of(relay.binding()))));
        assertThat(load().directory().directory().bindings()).isEmpty();

        Files.delete(state.folder().file("directory"));
        assertThatThrownBy(this::load).hasMessageContainingAll("directory: no such file", "cep enroll --replace");
    }

    private CepState.Stored load() {
        return state.load(rig.algorithms(), rig.random());
    }
}
