package org.cep.authority.web;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.station.Bus;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.AuditLog;
import org.cep.host.http.Request;
import org.cep.host.http.Response;
import org.jspecify.annotations.Nullable;

/** The page's files, and the JSON that its script asks for. For the server's thread only. */
final class PageRoutes implements Function<Request, Response> {
    /** However many people watch, the control thread is asked no more often than this. */
    private static final long SURVEY_NANOS = 1_000_000_000;

    private static final int MAX_DELIVERIES = 500;
    private static final int MAX_AUDIT_ENTRIES = 100;
    private static final Pattern FILE = Pattern.compile("/[a-z]+\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    /** A bus in the list of them all. */
    private record Tab(String name, long troubled) {}

    /** {@code bus} is null until something is enrolled or imported. */
    private record Station(List<Tab> buses, @Nullable Overview bus, String auditHead) {}

    /** Loaded only once somebody looks. */
    private static final class Encoder {
        static final ObjectMapper JSON = new ObjectMapper().enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING);
    }

    private final Supplier<StationSnapshot> surveyor;
    private final AuditLog audit;
    private List<Bus> buses = List.of();
    private long surveyedNanos = System.nanoTime() - SURVEY_NANOS;

    PageRoutes(Supplier<StationSnapshot> surveyor, AuditLog audit) {
        this.surveyor = surveyor;
        this.audit = audit;
    }

    @Override
    public Response apply(Request request) {
        Optional<Response> response = switch (request.path()) {
            case "/" -> file("/index.html");
            case "/data/station" -> Optional.of(json(station(request)));
            case "/data/cep" ->
                bus(request).stream()
                        .flatMap(bus -> bus.ceps().stream())
                        .filter(cep -> cep.name().equals(request.parameter("cep")))
                        .findFirst()
                        .map(cep -> json(CepDetail.of(cep)));
            case "/data/pair" -> bus(request).map(bus -> json(pair(bus, request)));
            case "/data/audit" ->
                Optional.of(json(audit.latest(request.parameter("q").strip(), MAX_AUDIT_ENTRIES).stream()
                        .map(AuditEntry::json)
                        .toList()));
            default -> file(request.path());
        };
        return response.orElseGet(() -> Response.line(404, "There is nothing of that name."));
    }

    private Station station(Request request) {
        Overview overview =
                bus(request).map(bus -> Overview.of(bus, Filter.of(request))).orElse(null);
        List<Tab> tabs = buses.stream()
                .map(bus -> new Tab(
                        bus.name(),
                        bus.ceps().stream()
                                .filter(cep -> cep.grade().isTrouble())
                                .count()))
                .toList();
        return new Station(tabs, overview, audit.head().toString());
    }

    private static Excerpt<Delivery> pair(Bus bus, Request request) {
        List<Delivery> deliveries = bus.deliveries().stream()
                .filter(one -> one.publisher().equals(request.parameter("publisher"))
                        && one.subscriber().equals(request.parameter("subscriber")))
                .sorted(Comparator.comparing(Delivery::grade).thenComparing(Delivery::stream))
                .toList();
        return Excerpt.of(deliveries, MAX_DELIVERIES, one -> one);
    }

    /** The bus that is asked for, or else the first. */
    private Optional<Bus> bus(Request request) {
        if (System.nanoTime() - surveyedNanos >= SURVEY_NANOS) {
            buses = surveyor.get().buses();
            surveyedNanos = System.nanoTime();
        }
        return buses.stream()
                .filter(bus -> bus.name().equals(request.parameter("bus")))
                .findFirst()
                .or(() -> buses.stream().findFirst());
    }

    private static Response json(Object value) {
        try {
            return Response.of(200, "application/json", Encoder.JSON.writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Response> file(String path) {
        var name = FILE.matcher(path);
        try (InputStream in = name.matches() ? PageRoutes.class.getResourceAsStream("page" + path) : null) {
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
