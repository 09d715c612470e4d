package org.cep.authority.cli;

import java.security.SecureRandom;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.net.Reply;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "identify",
        description =
                "Have the serving authority call on a CEP to prove that it holds its roll-call key, as it does each minute.")
final class IdentifyCommand extends StateCommand {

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
        Reply reply = AuthoritySocket.identify(home, cep);
        if (reply.status() != 0) {
            throw new Problem(cep.name() + " " + reply.err());
        }
        out().println(cep.name() + " " + reply.out() + ".");
        return 0;
    }
}
