package org.cep.appliance.survey;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.core.bypass.Preset;
import org.cep.core.directory.Names;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/**
 * A starting configuration and its invitation. Neither holds any text from the wire.
 *
 * @param devices the addresses behind the CEP, or none if they are not known
 */
public record Proposal(
        String name,
        List<MacAddress> devices,
        Path state,
        String devicePort,
        String busPort,
        Endpoint listen,
        Set<Preset> seen) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w./][\\w./+=-]*");

    public String yaml() {
        return """
                # A starting point from cep learn. Check the ports and the address, then run cep check.
                # Invite this CEP with:
                #   %s
                version: 1
                state: %s
                ports:
                  device: %s  # the cable to the device
                  bus: %s  # the cable to the switch
                control:
                  listen: %s  # one of this host's own addresses

                # Whatever no rule takes is protected, GOOSE and SV included. Anyone on the bus can forge what is bypassed.
                %s""".formatted(
                        invitation(),
                        scalar(state.toString()),
                        scalar(devicePort),
                        scalar(busPort),
                        scalar(listen.toString()),
                        rules());
    }

    /** For a shell. A name and an address hold nothing that needs quoting there. */
    public String invitation() {
        String addresses = devices.isEmpty()
                ? "ADDRESS"
                : devices.stream().map(MacAddress::toString).collect(Collectors.joining(" --device "));
        return "cep-authority invite " + Names.check(name) + " --device " + addresses + " --stage monitor --state DIR";
    }

    private String rules() {
        return seen.isEmpty()
                ? "bypass: []\n"
                : seen.stream().sorted().map(Proposal::rule).collect(Collectors.joining("", "bypass:\n", ""));
    }

    /** What gives control over the device is the operator's to switch on. */
    private static String rule(Preset preset) {
        return switch (preset) {
            case MMS, SSH -> """
                      # Seen, but it can operate the device. If its client will have no CEP, put in the client's address:
                      # - {preset: %s, match: {any: [src-ip: 192.0.2.200, dst-ip: 192.0.2.200]}}
                    """.formatted(preset);
            default -> "  - preset: " + preset + "\n";
        };
    }

    private static String scalar(String text) {
        if (!Text.printable(text).equals(text)) {
            throw new Problem(Text.quote(text) + " holds a control character");
        }
        return NEEDS_NO_QUOTES.matcher(text).matches() && !text.equalsIgnoreCase("null")
                ? text
                : "'" + text.replace("'", "''") + "'";
    }
}
