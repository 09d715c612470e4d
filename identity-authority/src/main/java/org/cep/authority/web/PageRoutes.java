package org.cep.authority.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.cep.authority.audit.AuditEntry;
import org.cep.authority.history.Times;
import org.cep.authority.station.Bus;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.AuditQuery;
import org.cep.authority.store.Database;
import org.cep.core.wire.Problem;
import org.cep.host.http.Request;
import org.cep.host.http.Response;
import org.jspecify.annotations.Nullable;

/** The page's files, and the JSON that its script asks for. For the server's thread only. */
final class PageRoutes implements Function<Request, Response> {
    /** However many people watch, the control thread is asked no more often than this. */
    private static final long SURVEY_NANOS = 1_000_000_000;

    private static final int MAX_DELIVERIES = 500;
    private static final int MAX_AUDIT_ENTRIES = 100;

    /** A bus in the list of them all, with the number of its alarms that no other explains. */
    private record Tab(String name, int alarms) {}

    /** {@code bus} is null if there is none of the name that was asked for, or none at all. */
    private record Station(
            String now, List<Tab> buses, @Nullable Overview bus, String auditHead, boolean mayAcknowledge) {}

    private record AuditPage(List<ObjectNode> entries, boolean more, List<String> actions) {}

    /** Loaded only once somebody looks. */
    private static final class Encoder {
        static final ObjectMapper JSON = new ObjectMapper().enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING);
    }

    private final Supplier<StationSnapshot> surveyor;
    private final Database database;
    private final HistoryRoutes history;
    private List<Bus> buses = List.of();
    private long surveyedNanos = System.nanoTime() - SURVEY_NANOS;

    PageRoutes(Supplier<StationSnapshot> surveyor, Database database) {
        this.surveyor = surveyor;
        this.database = database;
        history = new HistoryRoutes(database.history());
    }

    @Override
    public Response apply(Request request) {
        try {
            return request.posted()
                    ? post(request)
                    : get(request, new Parameters(request), Instant.now())
                            .orElseGet(() -> Response.line(404, "There is nothing of that name."));
        } catch (Problem e) {
            return Response.line(400, String.valueOf(e.getMessage()));
        }
    }

    private Optional<Response> get(Request request, Parameters asked, Instant now) {
        return switch (request.path()) {
            case "/data/station" -> Optional.of(json(station(request, now)));
            case "/data/cep" ->
                bus(request)
                        .flatMap(bus -> CepDetail.find(bus, asked.text("cep"), history.lastDay(bus.name(), now), now))
                        .map(PageRoutes::json);
            case "/data/pair" -> bus(request).map(bus -> json(pair(bus, request)));
            case "/data/history" ->
                Optional.of(json(history.timeline(bus(request).map(Bus::name).orElse(asked.text("bus")), asked, now)));
            case "/data/alarm" ->
                asked.number("alarm")
                        .flatMap(id ->
                                history.detail(id, bus(request).map(Bus::alarms).orElse(List.of()), now))
                        .map(PageRoutes::json);
            case "/data/samples" -> asked.number("alarm").flatMap(history::samples);
            case "/data/audit" -> Optional.of(json(audit(asked)));
            default -> PageFiles.find(request.path());
        };
    }

    /** An acknowledgement is all that the page can change, and no CEP hears of it. */
    private Response post(Request request) {
        if (!request.path().equals("/data/acknowledge")) {
            return Response.READ_ONLY;
        }
        if (request.user().isEmpty()) {
            return Response.line(403, "With no token and no login, the page changes nothing.");
        }
        Parameters asked = new Parameters(request);
        database.history()
                .alarms()
                .acknowledge(
                        asked.number("alarm").orElse(0L),
                        request.user() + " at " + request.source().getHostAddress(),
                        asked.text("note"));
        return Response.line(200, "Acknowledged.");
    }

    private Station station(Request request, Instant now) {
        Overview overview = bus(request)
                .map(bus -> Overview.of(bus, Filter.of(request), history.lastDay(bus.name(), now), now))
                .orElse(null);
        List<Tab> tabs = buses.stream()
                .map(bus -> new Tab(bus.name(), bus.incidents().size()))
                .toList();
        return new Station(
                Times.format(now),
                tabs,
                overview,
                database.audit().head().toString(),
                !request.user().isEmpty());
    }

    private static Excerpt<Delivery> pair(Bus bus, Request request) {
        List<Delivery> deliveries = bus.deliveries().stream()
                .filter(one -> one.publisher().equals(request.parameter("publisher"))
                        && one.subscriber().equals(request.parameter("subscriber")))
                .sorted(Comparator.comparing(Delivery::grade).thenComparing(Delivery::stream))
                .toList();
        return Excerpt.of(deliveries, MAX_DELIVERIES, one -> one);
    }

    private AuditPage audit(Parameters asked) {
        AuditQuery query = new AuditQuery(
                asked.text("q"),
                asked.text("at"),
                asked.text("action"),
                asked.day("from"),
                asked.day("to"),
                asked.number("before").orElse(Long.MAX_VALUE));
        List<AuditEntry> entries = database.audit().latest(query, MAX_AUDIT_ENTRIES + 1);
        return new AuditPage(
                entries.stream().limit(MAX_AUDIT_ENTRIES).map(AuditEntry::json).toList(),
                entries.size() > MAX_AUDIT_ENTRIES,
                database.audit().actions());
    }

    /** The bus that is asked for, or the first if none is. */
    private Optional<Bus> bus(Request request) {
        if (System.nanoTime() - surveyedNanos >= SURVEY_NANOS) {
            buses = surveyor.get().buses();
            surveyedNanos = System.nanoTime();
        }
        String name = request.parameter("bus");
        return buses.stream()
                .filter(bus -> name.isEmpty() || bus.name().equals(name))
                .findFirst();
    }

    private static Response json(Object value) {
        try {
            return Response.of(200, "application/json", Encoder.JSON.writeValueAsString(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
