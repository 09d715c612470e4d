package org.cep.host.http;

import java.net.InetAddress;
import java.util.Map;

/**
 * A request, without its body.
 *
 * @param query the first value of each parameter
 * @param authorization the header of that name, or empty
 * @param posted whether the method is POST, which only a script of the same site can use
 * @param user whom the site has found the credentials to be of, or empty
 */
public record Request(
        String path, Map<String, String> query, String authorization, InetAddress source, boolean posted, String user) {
    public Request by(String proven) {
        return new Request(path, query, authorization, source, posted, proven);
    }

    public String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return path + " from " + source.getHostAddress();
    }
}
