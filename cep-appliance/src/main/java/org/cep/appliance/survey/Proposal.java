package org.cep.appliance.survey;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.core.bypass.Preset;
import org.cep.core.directory.Names;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/**
 * A starting configuration and its invitation. Neither holds anything from the wire but addresses.
 *
 * @param routedTo the destinations of R-GOOSE and R-SV
 * @param devices the addresses behind the CEP, or none if they are not known
 * @param ieds their names in the SCD file, likewise
 */
public record Proposal(
        String name,
        List<MacAddress> devices,
        List<String> ieds,
        Path state,
        String devicePort,
        String busPort,
        Endpoint listen,
        Set<Preset> seen,
        Map<Preset, NavigableSet<String>> routedTo) {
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

    /** For a shell. */
    public String invitation() {
        String addresses = devices.isEmpty()
                ? "ADDRESS"
                : devices.stream().map(MacAddress::toString).collect(Collectors.joining(" --device "));
        return "cep-authority invite " + Names.check(name) + " --device " + addresses + " --stage monitor --ied "
                + (ieds.isEmpty()
                        ? "IED"
                        : ieds.stream().map(Proposal::shellWord).collect(Collectors.joining(" --ied ")))
                + " --state DIR";
    }

    private String rules() {
        Set<Preset> wanted = new TreeSet<>(seen);
        List<String> groups = routedTo.values().stream().flatMap(Set::stream).toList();
        // A subscriber joins its group once a minute or so, which a short capture misses.
        if (groups.stream().anyMatch(group -> !group.contains(":"))) {
            wanted.add(Preset.IGMP);
        }
        String listeners = groups.stream().anyMatch(group -> group.contains(":")) && !seen.contains(Preset.ICMP)
                ? "  - {name: mld, preset: icmp, match: {icmp-type: [130-132, 143]}}\n"
                : "";
        return wanted.isEmpty()
                ? "bypass: []\n"
                : wanted.stream().map(this::rule).collect(Collectors.joining("", "bypass:\n", listeners));
    }

    /** What gives control over the device is the operator's to switch on. */
    private String rule(Preset preset) {
        return switch (preset) {
            case MMS, SSH -> """
                      # Seen, but it can operate the device. If its client will have no CEP, put in the client's address, and bypass arp:
                      # - {preset: %s, match: {any: [src-ip: 192.0.2.200, dst-ip: 192.0.2.200]}}
                    """.formatted(preset);
            case R_GOOSE, R_SV ->
                """
  # A router cannot carry sealed frames. Anyone can forge these, a trip included, unless the devices sign them.
  # If every publisher and subscriber is behind a CEP on this bus, remove the rule.
  - {preset: %s, match: {dst-ip: [%s]}}
""".formatted(
                                preset,
                                routedTo.getOrDefault(preset, new TreeSet<>()).stream()
                                        .map(Proposal::scalar)
                                        .collect(Collectors.joining(", ")));
            default -> "  - preset: " + preset + "\n";
        };
    }

    private static String shellWord(String ied) {
        return Names.checkIed(ied).matches("\\w+") ? ied : "'" + ied.replace("'", "'\\''") + "'";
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
