package org.cep.appliance.port;

import java.util.Optional;
import org.cep.host.linux.Libc;

/** Finds out what the kernel would refuse us, without changing anything. */
final class Privileges {
    private Privileges() {}

    static String lacking(String capability, String purpose) {
        return capability + " is needed to " + purpose + ". Run as root, or grant it (systemd: AmbientCapabilities="
                + capability + "; Docker: --cap-add " + capability.substring("CAP_".length()) + ").";
    }

    static Optional<String> toCapture() {
        try {
            // There are no packet streams, but the kernel checks the capability before it says so.
            Libc.close(Libc.socket(Libc.AF_PACKET, Libc.SOCK_STREAM));
        } catch (Libc.Refusal refusal) {
            if (refusal.errno == Libc.EPERM) {
                return Optional.of(lacking("CAP_NET_RAW", "send and receive frames"));
            }
        }
        return Optional.empty();
    }

    static Optional<String> toConfigure() {
        return LinkControl.isPermitted()
                ? Optional.empty()
                : Optional.of(lacking("CAP_NET_ADMIN", "set up the interfaces"));
    }
}
