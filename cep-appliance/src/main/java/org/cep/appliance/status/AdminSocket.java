package org.cep.appliance.status;

import java.nio.file.Path;
import org.cep.host.net.CommandSocket;
import org.cep.host.net.Reply;

/** The socket in a CEP's state directory, and what commands ask there. */
public final class AdminSocket {
    public static final String STATUS = "status";
    public static final String STATUS_JSON = "status-json";
    public static final String RELOAD = "reload";
    public static final String FORGET_SILENT = "forget-silent";
    public static final String PLACEMENT = "placement";
    public static final String PATHS = "paths";
    public static final String RIGHTS = "rights";

    private AdminSocket() {}

    public static CommandSocket open(Path state) {
        return CommandSocket.open(path(state));
    }

    public static Reply ask(Path state, String request) {
        return CommandSocket.ask(path(state), "CEP", "cep run", request);
    }

    private static Path path(Path state) {
        return state.resolve("cep.sock");
    }
}
