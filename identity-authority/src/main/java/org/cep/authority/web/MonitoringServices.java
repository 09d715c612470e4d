package org.cep.authority.web;

import static java.util.Objects.requireNonNull;

import java.io.Console;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.AuditLog;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Logins;
import org.cep.authority.store.PageAccess;
import org.cep.authority.store.Settings;
import org.cep.authority.store.WebSettings;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.http.HttpServer;
import org.cep.host.http.Monitoring;
import org.cep.host.http.Request;
import org.cep.host.http.Response;
import org.cep.host.http.Tls;
import org.cep.host.log.EventSettings;
import org.cep.host.log.Events;

/** Runs the page, the metrics and the events that the settings ask for, each with its own thread and connection. */
public final class MonitoringServices implements AutoCloseable {
    static final Endpoint DEFAULT_ADDRESS = new Endpoint("127.0.0.1", 61880);

    private final AuthorityState home;
    private final Supplier<StationSnapshot> surveyor;
    private final Consumer<String> log;
    private final Consumer<Throwable> fault;
    private final Optional<Consumer<String>> terminal =
            Optional.ofNullable(System.console()).filter(Console::isTerminal).map(console -> console.writer()::println);
    private final Deque<Runnable> endings = new ArrayDeque<>();

    /** {@code surveyor} is called on those threads, and may wait for the control thread. */
    public MonitoringServices(
            AuthorityState home, Supplier<StationSnapshot> surveyor, Consumer<String> log, Consumer<Throwable> fault) {
        this.home = home;
        this.surveyor = surveyor;
        this.log = log;
        this.fault = fault;
    }

    /** Throws a {@code Problem} if something that the operator asked for cannot be had. */
    public void start(Settings settings, Events events) {
        if (!settings.events().equals(EventSettings.NONE)) {
            startHerald(events);
        }
        settings.metrics().ifPresent(listen -> startMetrics(listen, events));
        if (settings.web().enabled()) {
            startPage(settings.web(), events);
        }
    }

    @Override
    public void close() {
        endings.forEach(Runnable::run);
    }

    private void startPage(WebSettings web, Events events) {
        Database database = open();
        Logins logins = new Logins(database);
        Optional<Tls> tls = web.pem().map(pem -> Tls.read(pem.certificate(), pem.key()));
        if (tls.isPresent() && logins.names().isEmpty()) {
            throw new Problem(
                    "over TLS the page demands a login, and there is none; make one with cep-authority login NAME");
        }
        PageRoutes site = new PageRoutes(surveyor, database);
        PageAccess access = new PageAccess(home.folder());
        Function<Request, Response> guarded = tls.isPresent()
                ? new LoginCheck(site, logins, events, System::nanoTime)
                : web.needsToken() ? new TokenCheck(site, access) : site;
        // An address that nobody chose is no reason to leave the CEPs without their authority.
        List<Endpoint> candidates =
                web.listen().map(List::of).orElse(List.of(DEFAULT_ADDRESS, new Endpoint(DEFAULT_ADDRESS.host(), 0)));
        for (Endpoint listen : candidates) {
            try {
                String address = (tls.isPresent() ? "https" : "http") + "://" + serve(listen, tls, guarded) + "/";
                announce(address, web, access);
                return;
            } catch (Problem e) {
                if (web.listen().isPresent()) {
                    throw new Problem("web.listen: " + e.getMessage(), e);
                }
                log.accept("the page " + e.getMessage() + "; web.listen in authority.yaml gives it another address");
            }
        }
    }

    /** Logs are read by more people than the page is meant for, so the token goes to the terminal alone. */
    private void announce(String address, WebSettings web, PageAccess access) {
        log.accept("the page is at " + address
                + (web.needsToken() ? " and needs the link that cep-authority page prints" : ""));
        try {
            access.announce(address);
            endings.push(access::withdraw);
            if (web.needsToken()) {
                terminal.ifPresent(screen -> screen.accept("Open " + access.link(address)));
            }
        } catch (Problem e) {
            log.accept("cep-authority page will have no link to print: " + e.getMessage());
        }
    }

    private void startMetrics(Endpoint listen, Events events) {
        AuditLog audit = open().audit();
        Monitoring routes = new Monitoring(
                () -> AuthorityMetrics.of(
                        surveyor.get().buses(), audit.head(), events.failures().size()),
                () -> notReady(audit));
        log.accept("metrics are at http://" + serve(listen, Optional.empty(), routes) + "/metrics");
    }

    /** Ready means that the control thread answers and the database can be read. */
    private String notReady(AuditLog audit) {
        try {
            requireNonNull(surveyor.get());
            requireNonNull(audit.head());
            return "";
        } catch (Problem e) {
            return "the database cannot be read";
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the task reports its own faults
    private void startHerald(Events events) {
        EventPublisher eventPublisher = new EventPublisher(open().audit(), events, System.nanoTime());
        Runnable look = () -> {
            try {
                eventPublisher.look(surveyor.get());
            } catch (RuntimeException | Error e) {
                fault.accept(e);
            }
        };
        ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("herald").daemon().factory());
        thread.scheduleWithFixedDelay(look, 1, 1, TimeUnit.SECONDS);
        endings.push(() -> {
            thread.execute(look);
            thread.close();
        });
    }

    private Endpoint serve(Endpoint listen, Optional<Tls> tls, Function<Request, Response> site) {
        HttpServer server = new HttpServer(listen, tls, site, fault);
        endings.push(server::close);
        return server.endpoint();
    }

    private Database open() {
        Database database = home.open();
        endings.push(database::close);
        return database;
    }
}
