package org.cep.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A family of parsers under test. Jazzer calls each target's static {@code fuzzerTestOneInput}. */
enum Target {
    FRAMES,
    ENVELOPES,
    CONTROL,
    TOKENS,
    RULES;

    /** Writes a target's seeds into a folder: the arguments are its name and that folder. */
    public static void main(String[] arguments) throws IOException {
        Path corpus = Files.createDirectories(Path.of(arguments[1]));
        List<byte[]> seeds = valueOf(arguments[0].toUpperCase(Locale.ROOT)).seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
    }

    List<byte[]> seeds() throws IOException {
        return switch (this) {
            case FRAMES -> FramesFuzzer.seeds();
            case ENVELOPES -> EnvelopesFuzzer.seeds();
            case CONTROL -> ControlFuzzer.seeds();
            case TOKENS -> TokensFuzzer.seeds();
            case RULES -> RulesFuzzer.seeds();
        };
    }

    void test(byte[] input) throws IOException {
        switch (this) {
            case FRAMES -> FramesFuzzer.fuzzerTestOneInput(input);
            case ENVELOPES -> EnvelopesFuzzer.fuzzerTestOneInput(input);
            case CONTROL -> ControlFuzzer.fuzzerTestOneInput(input);
            case TOKENS -> TokensFuzzer.fuzzerTestOneInput(input);
            case RULES -> RulesFuzzer.fuzzerTestOneInput(input);
        }
    }
}
