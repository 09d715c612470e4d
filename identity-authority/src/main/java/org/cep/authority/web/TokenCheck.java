package org.cep.authority.web;

import java.util.function.Function;
import org.cep.authority.store.PageAccess;
import org.cep.host.http.Request;
import org.cep.host.http.Response;

/**
 * Demands the access token (RFC 6750) for all but the page's own files, which say nothing of the station. It is no
 * cookie, because a browser would send that to every port of this host, and so to any local user's server.
 */
record TokenCheck(Function<Request, Response> site, PageAccess access) implements Function<Request, Response> {
    @Override
    public Response apply(Request request) {
        String[] words = request.authorization().strip().split(" +", 2);
        boolean admitted = words.length == 2 && words[0].equalsIgnoreCase("Bearer") && access.admits(words[1]);
        return admitted
                ? site.apply(request.by("a holder of the page's token"))
                : PageFiles.find(request.path())
                        .orElseGet(() -> Response.line(401, "Open the link that cep-authority page prints.")
                                .with("WWW-Authenticate", "Bearer realm=\"CEP authority\""));
    }
}
