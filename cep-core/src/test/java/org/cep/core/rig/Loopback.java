package org.cep.core.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.cep.core.wire.Endpoint;

/** Addresses for tests that need real sockets. */
public final class Loopback {
    private Loopback() {}

    /** A free port, on a loopback address that no other process of a test run is likely to pick. */
    public static Endpoint freeEndpoint() throws IOException {
        long pid = ProcessHandle.current().pid();
        InetAddress address = InetAddress.ofLiteral("127.61." + (pid >> 8 & 0xFF) + "." + (pid & 0xFF));
        try (ServerSocket probe = new ServerSocket(0, 1, address)) {
            return new Endpoint(address.getHostAddress(), probe.getLocalPort());
        }
    }
}
