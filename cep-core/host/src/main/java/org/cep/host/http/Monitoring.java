package org.cep.host.http;

import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The routes that both programs offer to a monitoring system. Each asks a supplier, so one that hangs fails its probe.
 *
 * @param notReady why the program is not ready, or empty if it is
 */
public record Monitoring(Supplier<Metrics> metrics, Supplier<String> notReady) implements Function<Request, Response> {
    @Override
    public Response apply(Request request) {
        if (request.posted()) {
            return Response.READ_ONLY;
        }
        return switch (request.path()) {
            case "/metrics" ->
                Response.of(200, "text/plain; version=0.0.4", metrics.get().toString());
            case "/healthz" -> Response.line(200, notReady.get().isEmpty() ? "alive" : "alive, but not ready");
            case "/readyz" -> {
                String reason = notReady.get();
                yield reason.isEmpty() ? Response.line(200, "ready") : Response.line(503, "not ready: " + reason);
            }
            default -> Response.line(404, "There are /metrics, /healthz and /readyz.");
        };
    }
}
