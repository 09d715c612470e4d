package org.cep.appliance.cli;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.cep.appliance.config.Allowance;
import org.cep.appliance.rules.AllowRequest;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "allow",
        sortOptions = false,
        description =
                "Let a test set's plain GOOSE and SV through the running CEP for a while. The exception comes before"
                        + " every rule, is an alarm while it lasts, and ends with a restart.")
final class AllowCommand extends ConfigCommand {
    @Option(
            names = "--src-mac",
            paramLabel = "MAC",
            description = "The address that the test set sends from. Required.")
    private @Nullable String source;

    @Option(names = "--dst-mac", paramLabel = "MAC", description = "Only frames to this address.")
    private @Nullable String destination;

    @Option(names = "--appid", paramLabel = "APPID", description = "Only this APPID or range, such as 0x4000.")
    private @Nullable String appId;

    @Option(
            names = "--gocb-ref",
            paramLabel = "NAME",
            description = "Only GOOSE with this gocbRef. A final * stands for any rest.")
    private @Nullable String gocbRef;

    @Option(names = "--sv-id", paramLabel = "NAME", description = "Only SV with this svID, likewise.")
    private @Nullable String svId;

    @Option(
            names = "--simulated",
            description =
                    "Only frames with the simulation flag. One that has it only in its PDU is delivered with the header's bit set too.")
    private boolean simulated;

    @Option(
            names = "--for",
            paramLabel = "TIME",
            description = "How long (default: " + Allowance.USUAL + "; at most " + Allowance.LONGEST + ").")
    private @Nullable String time;

    @Option(names = "--list", description = "Show the open exceptions.")
    private boolean list;

    @Option(names = "--cancel", paramLabel = "NUMBER", description = "End this exception now, or 'all'.")
    private @Nullable String cancel;

    @Override
    public Integer call() {
        Map<String, String> options = new HashMap<>();
        BiConsumer<String, @Nullable String> put = (name, value) -> options.compute(name, (_, _) -> value);
        put.accept("src-mac", source);
        put.accept("dst-mac", destination);
        put.accept("appid", appId);
        put.accept("gocb-ref", gocbRef);
        put.accept("sv-id", svId);
        put.accept("simulated", simulated ? "true" : null);
        put.accept("for", time);
        if (Stream.of(!options.isEmpty(), list, cancel != null)
                        .filter(chosen -> chosen)
                        .count()
                != 1) {
            throw misuse("give one of --src-mac, --list and --cancel");
        }
        return ask(list ? AllowRequest.LIST : cancel != null ? AllowRequest.cancel(cancel) : opening(options));
    }

    private String opening(Map<String, String> options) {
        try {
            return AllowRequest.open(options);
        } catch (Problem problem) {
            throw misuse(String.valueOf(problem.getMessage()));
        }
    }
}
