package org.cep.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.cep.host.cli.Program;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeasuringCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rtt --duration 5                          | with a unit
            rtt --duration 0s                         | shorter than 10ms
            rtt --tuning {busy-pol:on}                | --tuning
            rtt --udp 127.0.0.1:9 --peers fastd       | set up the lab
            stream --rate 4800x9                      | not a rate
            stream --streams 0                        | --streams must be from 1 to 256
            pauses --rekey-after 1500ms               | whole number of seconds
            fanout --subscribers 499                  | --subscribers must be from 1 to 498
            """)
    void mistakeIsRefusedBeforeAnythingIsMade(String words, String complaint, @TempDir Path folder) {
        StringWriter errors = new StringWriter();
        String[] arguments = Stream.concat(
                        Stream.of(words.split(" ")),
                        Stream.of("--out", folder.resolve("out").toString()))
                .toArray(String[]::new);
        assertThat(Program.of(new CepBench()).setErr(new PrintWriter(errors)).execute(arguments))
                .isNotZero();
        assertThat(errors.toString()).contains(complaint);
        assertThat(folder).isEmptyDirectory();
    }
}
