package org.cep.appliance.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.state.CepState;
import org.cep.core.control.Enrolment;
import org.cep.core.control.Token;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.net.ControlNetwork;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "enroll",
        aliases = "enrol",
        description = "Make this CEP's key pair, and have the authority bind it to the invited devices.")
final class EnrollCommand extends ConfigCommand {
    private static final int MAX_TOKEN_BYTES = 8192;

    @Parameters(
            paramLabel = "TOKEN",
            arity = "1..*",
            hideParamSyntax = true,
            description = "The line that cep-authority invite printed, or - to read it from standard input.")
    private List<String> tokenWords = new ArrayList<>();

    @Option(names = "--replace", description = "Give up this CEP's present enrolment, once the new one has succeeded.")
    private boolean replace;

    @Override
    public Integer call() throws IOException {
        // A line that was wrapped on its way here arrives as several words.
        String typedToken = String.join("", tokenWords);
        Token token = Token.parse(
                typedToken.equals("-")
                        ? new String(System.in.readNBytes(MAX_TOKEN_BYTES), StandardCharsets.UTF_8)
                        : typedToken);
        Config config = ConfigFile.read(file);
        CepState state = CepState.at(config.state());
        try (var _ = state.lock()) {
            if (!replace && state.membership().isPresent()) {
                throw new Problem(config.state() + " is already enrolled as "
                        + state.membership().get().name() + "; to give that up, add --replace");
            }
            Signer signer = state.candidateKey(
                    token, config.protection().identities().getFirst(), Algorithms.standard(), new SecureRandom());
            Enrolment.Accepted accepted = enrol(token, signer, config);
            state.enrolled(token, new CepState.Stored(accepted.membership(), signer, accepted.directory()));
            out().println("Enrolled as " + accepted.membership().name() + " on bus "
                    + accepted.membership().bus() + " with the "
                    + signer.identity().algorithm() + " key "
                    + signer.identity().fingerprint() + ".");
        }
        return 0;
    }

    /** Tries the authority's addresses all at once, since this CEP may be on only one of its buses. */
    private Enrolment.Accepted enrol(Token token, Signer signer, Config config) {
        Abilities abilities = config.protection().abilities(signer, Algorithms.standard());
        BlockingQueue<Map.Entry<Endpoint, Enrolment.Outcome>> outcomes = new LinkedBlockingQueue<>();
        List<String> refusals = new ArrayList<>();
        List<String> silences = new ArrayList<>();
        try (ControlNetwork network = new ControlNetwork(fault -> err().println(Failures.describe(fault)))) {
            for (Endpoint endpoint : token.endpoints()) {
                var attempt = new Enrolment(
                        token,
                        signer,
                        config.listen(),
                        abilities,
                        Algorithms.standard(),
                        new SecureRandom(),
                        outcome -> outcomes.add(Map.entry(endpoint, outcome)));
                network.execute(() -> attempt.start(network, endpoint));
            }
            for (int i = 0; i < token.endpoints().size(); i++) {
                var outcome = outcomes.take();
                switch (outcome.getValue()) {
                    case Enrolment.Accepted accepted -> {
                        return accepted;
                    }
                    case Enrolment.Failed(String reason, boolean answered) ->
                        (answered ? refusals : silences).add(outcome.getKey() + ": " + reason);
                }
            }
        } catch (InterruptedException e) {
            throw new Problem("interrupted", e);
        }
        throw new Problem(
                !refusals.isEmpty()
                        ? "the authority at " + refusals.getFirst()
                        : "cannot reach the authority (" + String.join("; ", silences)
                                + "). Is cep-authority serve running? The token can be used again");
    }
}
