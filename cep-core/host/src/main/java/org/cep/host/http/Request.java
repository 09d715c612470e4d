package org.cep.host.http;

import java.net.InetAddress;
import java.util.Map;

/**
 * A GET or HEAD request.
 *
 * @param query the first value of each parameter
 * @param authorization the header of that name, or empty
 */
public record Request(String path, Map<String, String> query, String authorization, InetAddress source) {
    public String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return path + " from " + source.getHostAddress();
    }
}
