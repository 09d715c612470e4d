package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.cep.authority.registry.Registrar;
import org.cep.authority.server.Authority;
import org.cep.authority.server.SessionState.Answer;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.net.CommandSocket;
import org.cep.host.net.ControlNetwork;
import org.cep.host.net.Reply;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "identify",
        description =
                "Have the serving authority call on a CEP to prove that it holds its roll-call key, as it does each minute.")
final class IdentifyCommand extends StateCommand {
    private static final String SOCKET = "authority.sock";
    private static final String REQUEST = "identify ";
    private static final int PATIENCE_SECONDS = 5;

    @Parameters(paramLabel = "NAME", description = "The CEP's name.")
    private String name = "";

    @Override
    public Integer call() {
        AuthorityState home = home();
        Binding cep;
        try (Database database = home.open()) {
            cep = new Registrar(database, new SecureRandom())
                    .find(name)
                    .orElseThrow(() -> new Problem(
                            "no enrolled CEP is named " + Text.quote(name) + "; cep-authority list shows them"))
                    .binding();
        }
        Reply reply = CommandSocket.ask(
                home.folder().file(SOCKET), "authority", "cep-authority serve", REQUEST + cep.cepId());
        if (reply.status() != 0) {
            throw new Problem(cep.name() + " " + reply.err());
        }
        out().println(cep.name() + " " + reply.out() + ".");
        return 0;
    }

    /** The serving side. Everything else works without it, so a socket that cannot be made is only logged. */
    static void answerFrom(AuthorityState home, Authority authority, ControlNetwork network, Consumer<String> log) {
        try {
            CommandSocket socket = CommandSocket.open(home.folder().file(SOCKET));
            Thread.ofPlatform()
                    .name("commands")
                    .daemon()
                    .start(() -> socket.serve(request -> answer(request, authority, network)));
        } catch (Problem problem) {
            log.accept("cep-authority identify will not work: " + problem.getMessage());
        }
    }

    private static Reply answer(String request, Authority authority, ControlNetwork network) {
        long cepId;
        try {
            cepId = Long.parseLong(request.replaceFirst("^" + REQUEST, ""));
        } catch (NumberFormatException e) {
            return new Reply(1, "", "cannot be called by this release");
        }
        CompletableFuture<Answer> asked = new CompletableFuture<>();
        network.execute(() -> authority.identify(cepId, asked::complete, System.nanoTime()));
        Answer answer = asked.completeOnTimeout(Answer.SILENT, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        return answer == Answer.IDENTIFIED ? new Reply(0, answer.words(), "") : new Reply(1, "", answer.words());
    }
}
