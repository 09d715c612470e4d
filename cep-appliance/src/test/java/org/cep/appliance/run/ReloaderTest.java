package org.cep.appliance.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Rule;
import org.cep.core.crypto.Algorithm;
import org.cep.host.net.Reply;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReloaderTest {
    private static final String GOOD = """
            state: state
            ports: {device: eth1, bus: eth0}
            control: {listen: '192.0.2.11:61851'}
            """;

    private final List<Config> applied = new ArrayList<>();
    private Path file;
    private Reloader reloader;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        file = Files.writeString(folder.resolve("cep.yaml"), GOOD);
        reloader = new Reloader(file, ConfigFile.read(file), applied::add, _ -> {});
    }

    @Test
    void newRulesAndAlgorithmsAreApplied() throws IOException {
        assertThat(reload(GOOD + "protection: {algorithm: AES-256-GCM}\nbypass: [{preset: ptp}]\n")
                        .status())
                .isZero();

        assertThat(applied.getFirst().protection().algorithms())
                .map(Algorithm::name)
                .containsExactly("AES-256-GCM");
        assertThat(applied.getFirst().rules().list()).map(Rule::name).containsExactly("ptp");
    }

    @ParameterizedTest
    @CsvSource({
        "state: state, state: moved, state",
        "eth1, eth2, ports",
        "61851, 61852, control",
        "bypass: [], tuning: {realtime-priority: 5}, tuning"
    })
    void settingThatTakesARestartChangesNothing(String was, String now, String key) throws IOException {
        Reply reply = reload((GOOD + "bypass: []\n").replace(was, now));

        assertThat(reply.status()).isOne();
        assertThat(reply.err()).contains("'" + key + "' has changed, which takes a restart");
        assertThat(applied).isEmpty();
    }

    @Test
    void badOrMissingFileRaisesAnAlarmUntilAGoodOneComes() throws IOException {
        assertThat(reload(GOOD + "bypass: [{preset: ptpp}]\n").err()).contains(file + ":4", "ptpp", "stays in force");
        assertThat(reloader.alarm().map(Alarm::kind)).contains(Alarm.Kind.CONFIG_REFUSED);
        Files.delete(file);
        assertThat(reloader.reload().err()).contains("no such file");
        assertThat(applied).isEmpty();

        reload(GOOD);
        assertThat(reloader.alarm()).isEmpty();
    }

    private Reply reload(String text) throws IOException {
        Files.writeString(file, text);
        return reloader.reload();
    }
}
