package org.cep.core.wire;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.regex.Pattern;

/** A numeric TCP address. Names are refused: a substation must not depend on DNS. */
public record Endpoint(String host, int port) {
    private static final Pattern FORM = Pattern.compile(
            "(?:((?:(?:0|[1-9]\\d{0,2})\\.){3}(?:0|[1-9]\\d{0,2}))|\\[([0-9a-fA-F:.]{2,45})]):(\\d{1,5})");

    /** Reads {@code 192.0.2.1:61850} or {@code [2001:db8::1]:61850}. */
    public static Endpoint parse(String text) {
        var parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new Problem(Text.quote(text) + " is not an IP address and port, such as 192.0.2.11:61851");
        }
        int port = Integer.parseInt(parts.group(3));
        if (port < 1 || port > 0xFFFF) {
            throw new Problem("the port in " + Text.quote(text) + " must be from 1 to 65535");
        }
        try {
            InetAddress address = parts.group(1) != null
                    ? InetAddress.ofLiteral(parts.group(1))
                    : Inet6Address.ofLiteral(parts.group(2));
            return new Endpoint(address.getHostAddress(), port);
        } catch (IllegalArgumentException e) {
            throw new Problem(Text.quote(text) + " does not hold a valid IP address", e);
        }
    }

    /** As {@link #parse}, for an address that others will be told to connect to. */
    public static Endpoint parseReachable(String text) {
        Endpoint endpoint = parse(text);
        if (endpoint.address().isAnyLocalAddress() || endpoint.address().isMulticastAddress()) {
            throw new Problem(
                    "others cannot connect to " + Text.quote(text) + "; give one of this host's own addresses");
        }
        return endpoint;
    }

    public InetAddress address() {
        return InetAddress.ofLiteral(host);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
