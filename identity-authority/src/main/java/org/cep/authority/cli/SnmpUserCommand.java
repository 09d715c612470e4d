package org.cep.authority.cli;

import java.io.IOException;
import java.security.SecureRandom;
import org.cep.authority.snmp.SnmpKeys;
import org.cep.authority.store.Database;
import org.cep.authority.store.SnmpUsers;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snmp-user",
        description =
                "Let NAME read the station by SNMPv3, and print its new passphrases. With no NAME, list the users.")
final class SnmpUserCommand extends StateCommand {
    private static final int RANDOM_BYTES = 16;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The security name.")
    private @Nullable String name;

    @Option(
            names = "--auth",
            paramLabel = "PROTOCOL",
            description = "SHA-256 (the default), SHA-384, SHA-512, or SHA for a manager that has no other.")
    private String auth = "SHA-256";

    @Option(names = "--privacy", paramLabel = "PROTOCOL", description = "AES (the default, with 128 bits) or AES-256.")
    private String privacy = "AES";

    @Option(
            names = "--ask",
            description = "Read your own two passphrases, from the terminal or else from two lines of standard input.")
    private boolean ask;

    @Option(names = "--replace", description = "Give new passphrases to a user that exists.")
    private boolean replace;

    @Option(names = "--remove", description = "Remove this user.")
    private boolean remove;

    @Override
    public Integer call() throws IOException {
        if (name == null && (remove || replace || ask)) {
            throw misuse("give the NAME of a user");
        }
        SnmpKeys keys = new SnmpKeys(home().firstIdentity());
        try (Database database = home().open()) {
            SnmpUsers users = new SnmpUsers(database);
            if (name == null) {
                Table table = new Table("USER", "AUTH", "PRIVACY");
                users.all().forEach(user -> table.row(user.name(), user.auth(), user.privacy()));
                out().print("Engine id: 0x" + keys.engineId() + "\n"
                        + (table.isEmpty() ? "There is no SNMP user yet.\n" : table));
            } else if (remove) {
                users.remove(name);
                out().println("Removed the SNMP user " + name + ".");
            } else {
                set(SnmpUsers.checkName(name), users, keys);
            }
        }
        return 0;
    }

    private void set(String user, SnmpUsers users, SnmpKeys keys) throws IOException {
        String hash = SnmpKeys.auth(auth);
        String cipher = SnmpKeys.privacy(privacy);
        if (!replace && users.all().stream().anyMatch(other -> other.name().equals(user))) {
            throw new Problem(
                    user + " is an SNMP user already; for new passphrases that cancel the old ones, add --replace");
        }
        String authPhrase = passphrase("Authentication passphrase");
        String privacyPhrase = passphrase("Privacy passphrase");
        users.set(keys.user(user, hash, authPhrase, cipher, privacyPhrase));
        out().print("""
                User:            %s
                Security level:  authPriv
                Authentication:  %s %s
                Privacy:         %s %s
                Engine id:       0x%s
                """.formatted(
                user, hash, ask ? "as given" : authPhrase, cipher, ask ? "as given" : privacyPhrase, keys.engineId()));
        if (!ask) {
            out().println("The passphrases are not kept, and cannot be shown again.");
        }
    }

    private String passphrase(String prompt) throws IOException {
        if (!ask) {
            return Bytes.random(RANDOM_BYTES, new SecureRandom()).toString();
        }
        String typed = Passwords.read(prompt);
        if (!typed.matches("[ -~]*")) {
            throw new Problem("managers agree only on passphrases in ASCII; nothing was changed");
        }
        return typed;
    }
}
