package org.cep.appliance.run;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.appliance.status.Status;
import org.cep.appliance.status.StatusMetrics;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.http.HttpServer;
import org.cep.host.http.Monitoring;
import org.jspecify.annotations.Nullable;

/** The port for Prometheus and health probes. No HTTP class is loaded unless it is configured. */
final class MetricsPort {
    private static final long RETRY_NANOS = 5_000_000_000L;

    private final Optional<Endpoint> listen;
    private final Supplier<Status> status;
    private final Consumer<Throwable> fault;
    private volatile @Nullable String trouble;
    private @Nullable HttpServer server;
    private long triedNanos;

    MetricsPort(Optional<Endpoint> listen, Supplier<Status> status, Consumer<Throwable> fault) {
        this.listen = listen;
        this.status = status;
        this.fault = fault;
    }

    /** Opens the port if it is not open yet. Frames matter more, so a failure is only an alarm. */
    void listen(long nowNanos) {
        if (listen.isPresent() && server == null && (trouble == null || nowNanos - triedNanos >= RETRY_NANOS)) {
            triedNanos = nowNanos;
            try {
                Monitoring routes = new Monitoring(
                        () -> StatusMetrics.of(status.get()), () -> status.get().whyNotReady());
                server = new HttpServer(listen.get(), Optional.empty(), routes, fault);
                trouble = null;
            } catch (Problem problem) {
                trouble = "metrics: " + problem.getMessage();
            }
        }
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }
}
