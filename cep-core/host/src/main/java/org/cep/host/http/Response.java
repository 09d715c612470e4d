package org.cep.host.http;

import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Text;

/** An answer. The server adds the headers that every answer has. */
public record Response(int status, String type, Bytes body, Map<String, String> headers) {
    public static final Response READ_ONLY =
            line(405, "Nothing can be changed here.").with("Allow", "GET, HEAD");

    public static Response of(int status, String type, String body) {
        return new Response(
                status, type + "; charset=utf-8", Bytes.of(body.getBytes(StandardCharsets.UTF_8)), Map.of());
    }

    /** One line of plain text. */
    public static Response line(int status, String text) {
        return of(status, "text/plain", Text.printable(text) + "\n");
    }

    public Response with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Response(status, type, body, more);
    }
}
