package org.cep.authority.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.cep.host.http.Response;

/** The page's markup, styles and scripts, from the jar. */
final class PageFiles {
    private static final Pattern FILE = Pattern.compile("/[a-z]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private PageFiles() {}

    static Optional<Response> find(String path) {
        var name = FILE.matcher(path.equals("/") ? "/index.html" : path);
        try (InputStream in = name.matches() ? PageFiles.class.getResourceAsStream("page" + name.group()) : null) {
            return in == null
                    ? Optional.empty()
                    : Optional.of(Response.of(
                                    200,
                                    requireNonNull(TYPES.get(name.group(1))),
                                    new String(in.readAllBytes(), StandardCharsets.UTF_8))
                            .with("Content-Security-Policy", POLICY));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
