package org.cep.bench.cli;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import org.cep.bench.speed.Fanout;
import org.cep.bench.speed.SimulatedSubscribers;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "crowd", hidden = true, header = "Plays the subscribers for fanout, which starts it in its lab.")
final class CrowdCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "SIZE")
    private int size;

    @Parameters(index = "1", paramLabel = "AUTHORITY_STATE")
    private Path authorityState = Path.of("");

    @Parameters(index = "2", paramLabel = "PUBLISHER")
    private @Nullable Endpoint publisher;

    @Override
    public void run() {
        // It enrols without invitations, which must never happen to a real authority.
        if (!authorityState.normalize().toString().startsWith("/run/cep-lab-")) {
            throw new Problem("this command is for the lab of cep-bench fanout only");
        }
        SimulatedSubscribers.run(
                Quantities.within("SIZE", size, 1, Fanout.MAX_SUBSCRIBERS),
                authorityState,
                requireNonNull(publisher),
                System.err::println);
    }
}
