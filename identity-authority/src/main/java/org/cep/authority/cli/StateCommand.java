package org.cep.authority.cli;

import java.nio.file.Path;
import org.cep.authority.store.AuthorityState;
import org.cep.host.cli.Subcommand;
import picocli.CommandLine.Option;

/** A subcommand that works on one authority's state directory. */
abstract class StateCommand extends Subcommand {
    @Option(names = "--state", required = true, paramLabel = "DIR", description = "The authority's state directory.")
    private Path state = Path.of("");

    AuthorityState home() {
        return AuthorityState.at(state);
    }
}
