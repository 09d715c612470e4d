package org.cep.authority.audit;

import java.util.Optional;
import org.cep.core.control.Token;

/** Names whoever is making changes through this process. It is the process's own word, and proves nothing. */
public final class Actor {
    private static final int MAX_COMMAND = 300;

    private Actor() {}

    /** Such as {@code root (sudo by alice)}. */
    public static String user() {
        return System.getProperty("user.name")
                + Optional.ofNullable(System.getenv("SUDO_USER"))
                        .map(user -> " (sudo by " + user + ")")
                        .orElse("");
    }

    /** Such as {@code root (sudo by alice): cep-authority revoke relay-1 --state /var/lib/cep-authority}. */
    public static String ofThisProcess() {
        String arguments = System.getProperty("sun.java.command", "").replaceFirst("^\\S*", "");
        String command = Token.redact("cep-authority" + arguments);
        return user() + ": " + (command.length() > MAX_COMMAND ? command.substring(0, MAX_COMMAND) + "..." : command);
    }
}
