package org.cep.appliance.doctor;

import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Optional;
import org.cep.appliance.port.PortSettings;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** Tells from the host's addresses that the file has the two ports the wrong way round. */
public final class SwappedPorts {
    private SwappedPorts() {}

    /** The evidence and what mends it. */
    public static Optional<String> find(PortSettings ports, Endpoint control) {
        try {
            return Optional.ofNullable(NetworkInterface.getByInetAddress(control.address()))
                    .filter(holder -> holder.getName().equals(ports.device()))
                    .map(_ -> "the device port " + ports.device() + " has the control address " + control.host()
                            + ", so the ports look swapped; set ports.device to " + ports.bus() + " and ports.bus to "
                            + ports.device() + ", or move that address to the bus port");
        } catch (SocketException e) {
            throw new Problem("cannot list this host's addresses: " + Failures.describe(e), e);
        }
    }
}
