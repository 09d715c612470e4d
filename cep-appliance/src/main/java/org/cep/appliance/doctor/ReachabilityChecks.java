package org.cep.appliance.doctor;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.cep.core.wire.Endpoint;
import org.cep.host.cli.Failures;

/** Checks that the authority and the peers take a TCP connection. It tries only addresses from the CEP's own state. */
public final class ReachabilityChecks {
    private static final int PATIENCE_MILLIS = 2000;
    private static final int AT_ONCE = 256;

    private ReachabilityChecks() {}

    public static boolean isLocal(Endpoint endpoint) {
        try {
            return endpoint.address().isLoopbackAddress()
                    || NetworkInterface.getByInetAddress(endpoint.address()) != null;
        } catch (IOException e) {
            return false;
        }
    }

    /** {@code peers} are by name. */
    static List<Finding> check(List<Endpoint> authority, SortedMap<String, Endpoint> peers) {
        Map<Endpoint, String> failures = Stream.concat(authority.stream(), peers.values().stream())
                .distinct()
                .gather(Gatherers.mapConcurrent(AT_ONCE, endpoint -> Map.entry(endpoint, failure(endpoint))))
                .filter(tried -> !tried.getValue().isEmpty())
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        List<Finding> findings = new ArrayList<>();
        // An authority on several buses has addresses that are not meant for this one.
        findings.add(
                authority.stream()
                        .filter(endpoint -> !failures.containsKey(endpoint))
                        .findFirst()
                        .map(endpoint -> Finding.ok("authority", endpoint + " answers"))
                        .orElseGet(
                                () -> Finding.fault(
                                        "authority",
                                        authority.stream()
                                                .map(endpoint -> endpoint + ": " + failures.get(endpoint))
                                                .collect(Collectors.joining("; ")),
                                        "see that cep-authority serve runs there, and that a route and the firewalls let TCP through")));
        peers.forEach((name, endpoint) -> {
            if (failures.containsKey(endpoint)) {
                findings.add(Finding.fault(
                        "peer",
                        name + " at " + endpoint + ": " + failures.get(endpoint),
                        "check its power, cable and service, and the firewalls; revoke it if it is gone for good"));
            }
        });
        if (findings.size() == 1) {
            findings.add(Finding.ok(
                    "peer", peers.isEmpty() ? "there are none yet" : peers.size() + " of " + peers.size() + " answer"));
        }
        return findings;
    }

    private static String failure(Endpoint endpoint) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(endpoint.address(), endpoint.port()), PATIENCE_MILLIS);
            return "";
        } catch (IOException e) {
            return Failures.describe(e);
        }
    }
}
