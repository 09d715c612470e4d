package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.authority.audit.Change;
import org.cep.authority.server.RefusalLog;
import org.cep.authority.station.CepHealth;
import org.cep.authority.store.Database;
import org.cep.host.log.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventPublisherTest {
    private final Database database = Database.inMemory();
    private final List<Event> events = new ArrayList<>();
    private final EventPublisher eventPublisher = new EventPublisher(database.audit(), events::add, 0);
    private final Substation station = Substation.of("bus", 2, 1, 1);

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void everyEntryIsToldAndTheNewestHeadDoesNotWaitForABacklog() {
        assertThat(events).extracting(Event::type).containsExactly("audit-head");
        IntStream.range(0, 25).forEach(i -> database.audit().append(Change.of("test", "change " + i)));
        look(1);
        assertThat(events.getLast().fields().get("head"))
                .isEqualTo(database.audit().head());
        look(2);
        look(3);
        assertThat(events).filteredOn(event -> event.type().equals("audit")).hasSize(25);
    }

    @Test
    void refusedEnrolmentIsAWarningOfItsOwn() {
        database.audit().append(Change.of(RefusalLog.KIND, "refused an enrolment"));
        look(1);

        assertThat(events)
                .filteredOn(event -> event.type().equals("enrolment-refused"))
                .extracting(Event::severity)
                .containsExactly(Event.Severity.WARNING);
    }

    @Test
    void lostCepIsToldOnceAndSoIsItsReturn() {
        events.clear();
        station.switchOff(0);
        look(1);
        assertThat(events).isEmpty();
        look(CepHealth.STALE_NANOS);
        look(CepHealth.STALE_NANOS + 1);
        station.switchOn(0);
        look(CepHealth.STALE_NANOS + 2);
        assertThat(events)
                .filteredOn(event -> "cep-0000".equals(event.fields().get("cep")))
                .extracting(event -> event.type() + " " + event.fields().get("kind"))
                .containsExactly("cep-alarm-raised not-reporting", "cep-alarm-cleared not-reporting");
    }

    private void look(long nowNanos) {
        eventPublisher.look(Substation.survey(nowNanos, station));
    }
}
