package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.SortedSet;
import java.util.TreeSet;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.host.cli.Subcommand;
import picocli.CommandLine.Option;

/** Chooses the bus whose policy a command is about. */
final class BusOption {
    @Option(names = "--bus", paramLabel = "NAME", description = "The bus (default: " + Registrar.DEFAULT_BUS + ").")
    private String bus = Registrar.DEFAULT_BUS;

    /** A bus may get its policy before its first CEP, so an unknown name is only warned of. */
    Directory directory(Subcommand command, Database database) {
        String name = new Registrar(database, new SecureRandom()).busNamed(bus);
        SortedSet<String> known = new TreeSet<>(database.serials().keySet());
        database.openInvitations().forEach(invitation -> known.add(invitation.bus()));
        if (!known.isEmpty() && !known.contains(name)) {
            command.warn(
                    "bus " + name + " has no CEP or policy so far; --bus chooses another: " + String.join(", ", known));
        }
        return database.directory(name);
    }
}
