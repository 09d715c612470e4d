package org.cep.appliance.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.kernel.Unloading;
import org.cep.appliance.status.AdminSocket;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description =
                "Show how the running CEP is doing. Exits 0 only when it is warm and keyed with every peer, both ways.")
final class StatusCommand extends ConfigCommand {

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--watch", description = "Print it again every second, until interrupted.")
    private boolean watch;

    @Option(
            names = "--forget-silent",
            description =
                    "First forget the streams that are silent now, such as those of a device that is gone for good.")
    private boolean forgetSilent;

    @Override
    public Integer call() throws InterruptedException {
        String request = json ? AdminSocket.STATUS_JSON : AdminSocket.STATUS;
        if (forgetSilent) {
            ask(AdminSocket.FORGET_SILENT);
        }
        if (!watch) {
            try {
                return ask(request);
            } catch (Problem problem) {
                out().append(unanswered(problem).orElseThrow(() -> problem)).flush();
                return 1;
            }
        }
        Path state = ConfigFile.stateDirectory(file);

        // A reader such as head that has had enough ends the watch.
        while (!out().checkError() && !System.out.checkError()) {
            String text = read(state, request);
            out().append(
                            json
                                    ? text
                                    : Terminal.find()
                                            .map(screen -> screen.page(text))
                                            .orElse(text + "\n"))
                    .flush();
            Thread.sleep(1000);
        }
        return 0;
    }

    /** What there is to say, if the kernel path is at work although no process answers. */
    private Optional<String> unanswered(Problem why) {
        try {
            if (!Unloading.isForwarding(ConfigFile.read(file).ports())) {
                return Optional.empty();
            }
        } catch (Problem faultyFile) {
            return Optional.empty();
        }
        String state = "forwarding, no process";
        return Optional.of(
                json
                        ? Json.write(Json.object()
                                        .put("ready", false)
                                        .put("offload", true)
                                        .put("state", state)
                                        .put("error", why.getMessage()))
                                + "\n"
                        : state
                                + "\nThe kernel goes on with the keys and rules that it has. It takes no new key, and learns of no revocation.\n-> "
                                + why.getMessage() + "\n-> To stop the forwarding too: cep unload --config " + file
                                + "\n");
    }

    /** A CEP that is restarting is worth watching too. */
    private String read(Path state, String request) {
        String text;
        try {
            text = AdminSocket.ask(state, request).out();
        } catch (Problem problem) {
            text = unanswered(problem)
                    .orElse((json ? Json.write(Json.object("error", problem.getMessage())) : problem.getMessage())
                            + "\n");
        }
        return json ? text : Instant.now().truncatedTo(ChronoUnit.SECONDS) + "\n" + text;
    }
}
