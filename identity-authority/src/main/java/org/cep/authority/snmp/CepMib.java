package org.cep.authority.snmp;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.Severity;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.authority.station.Finding;
import org.cep.authority.station.HealthLevel;
import org.cep.authority.station.StationSnapshot;
import org.cep.core.crypto.Hashes;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Stage;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireWriter;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.Gauge32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;

/** The objects of config/CEP-MIB.txt, for the station at one moment. A row's values are in the order of its columns. */
final class CepMib {
    static final OID ROOT = new OID("1.3.6.1.4.1.32473.61850");
    static final OID TRAP_NUMBER = oid(ROOT, 1, 1, 8, 0);

    private static final OID SUMMARY = oid(ROOT, 1, 1);
    private static final OID UNIT = oid(ROOT, 1, 2, 1);
    private static final OID STREAM = oid(ROOT, 1, 3, 1);
    private static final OID ALARM = oid(ROOT, 1, 4, 1);

    /** Column 1 is each table's index, which is not read. */
    private static final int FIRST_COLUMN = 2;

    /** A trap has an alarm's columns without the advice, so that it fits one packet. */
    private static final int TRAP_COLUMNS = 9;

    private static final int MAX_TEXT = 255;

    private final NavigableMap<OID, Variable> objects = new TreeMap<>();
    private final Set<Integer> streamIndexes = new HashSet<>();

    private CepMib() {}

    static NavigableMap<OID, Variable> of(StationSnapshot station, long trapNumber) {
        CepMib mib = new CepMib();
        List<Bus> buses = station.buses();
        // A name that was revoked on one bus may be in use on another, whose row then replaces this one.
        buses.forEach(bus -> bus.revoked().forEach(cep -> mib.revoked(bus, cep)));
        buses.forEach(mib::units);
        List<HealthLevel> streams =
                buses.stream().flatMap(bus -> mib.streams(bus).stream()).toList();
        station.alarms().forEach(alarm -> mib.row(ALARM, index(alarm), columns(alarm)));
        mib.summary(
                station.alarms(),
                buses.stream()
                        .flatMap(bus -> bus.ceps().stream())
                        .map(CepHealth::grade)
                        .toList(),
                streams,
                trapNumber);
        return mib.objects;
    }

    static OID notification(AlarmChange.Type type) {
        return oid(
                ROOT,
                0,
                switch (type) {
                    case RAISED -> 1;
                    case CLEARED -> 2;
                    case ACKNOWLEDGED -> 3;
                });
    }

    static List<VariableBinding> bindings(AlarmRecord alarm) {
        List<Variable> values = columns(alarm);
        return IntStream.range(0, TRAP_COLUMNS)
                .mapToObj(
                        at -> new VariableBinding(oid(ALARM, FIRST_COLUMN + at).append(index(alarm)), values.get(at)))
                .toList();
    }

    static OID oid(OID parent, int... rest) {
        return new OID(parent.getValue(), rest);
    }

    /** As UTF-8, cut between characters to fit an SnmpAdminString. */
    static OctetString text(Object value) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_TEXT);
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(Text.printable(value.toString())), bytes, true);
        return new OctetString(bytes.array(), 0, bytes.position());
    }

    private void summary(
            List<AlarmRecord> alarms, List<HealthLevel> units, List<HealthLevel> streams, long trapNumber) {
        HealthLevel worst = Stream.of(
                        alarms.stream().map(alarm -> HealthLevel.of(alarm.severity())),
                        units.stream(),
                        streams.stream().filter(level -> level != HealthLevel.IDLE))
                .flatMap(Function.identity())
                .reduce(HealthLevel::worse)
                .orElse(HealthLevel.IDLE);
        List<Variable> values = List.of(
                health(worst),
                count(alarms, alarm -> alarm.severity() == Severity.FAULT),
                count(alarms, alarm -> alarm.severity() == Severity.WARNING),
                count(alarms, alarm -> alarm.acknowledged().isEmpty()),
                gauge(units.size()),
                count(units, HealthLevel.OK::equals),
                count(streams, HealthLevel.FAULT::equals),
                new Counter32(trapNumber));
        IntStream.range(0, values.size()).forEach(at -> objects.put(oid(SUMMARY, at + 1, 0), values.get(at)));
    }

    private void units(Bus bus) {
        Map<String, Long> alarms =
                bus.alarms().stream().collect(Collectors.groupingBy(AlarmRecord::cep, Collectors.counting()));
        for (CepHealth cep : bus.ceps()) {
            row(
                    UNIT,
                    text(cep.name()).toSubIndex(true),
                    List.of(
                            text(cep.name()),
                            text(bus.name()),
                            health(cep.grade()),
                            stage(cep.binding().stage()),
                            truth(cep.isHeard()),
                            truth(cep.isReady()),
                            gauge(alarms.getOrDefault(cep.name(), 0L)),
                            text(cep.lastReport().release()),
                            text(cep.findings().stream()
                                    .findFirst()
                                    .map(Finding::detail)
                                    .orElse(cep.doubt()))));
        }
    }

    private void revoked(Bus bus, Revocation cep) {
        row(
                UNIT,
                text(cep.name()).toSubIndex(true),
                List.of(
                        text(cep.name()),
                        text(bus.name()),
                        health(HealthLevel.REVOKED),
                        stage(cep.role().stage()),
                        truth(false),
                        truth(false),
                        count(bus.alarms(), alarm -> alarm.cep().equals(cep.name())),
                        text(""),
                        text("")));
    }

    /** Returns how each is doing. */
    private List<HealthLevel> streams(Bus bus) {
        Map<String, List<Delivery>> byName =
                new TreeMap<>(bus.deliveries().stream().collect(Collectors.groupingBy(Delivery::stream)));
        List<HealthLevel> levels = new ArrayList<>();
        byName.forEach((name, deliveries) -> {
            // A subscriber that no CEP watches says nothing against those that are seen to get the stream.
            Delivery worst = Collections.min(
                    deliveries,
                    Comparator.comparing((Delivery one) -> one.grade() == HealthLevel.IDLE)
                            .thenComparing(Delivery::grade));
            levels.add(worst.grade());
            row(
                    STREAM,
                    streamIndex(bus.name(), name),
                    List.of(
                            text(name),
                            text(bus.name()),
                            text(worst.publisher()),
                            health(worst.grade()),
                            stage(deliveries.stream().map(Delivery::stage).reduce(Stage.ENFORCE, Stage::earlier)),
                            text(deliveries.stream()
                                    .map(Delivery::algorithm)
                                    .filter(text -> !text.isEmpty())
                                    .findFirst()
                                    .orElse("")),
                            new Integer32(worst.sent()),
                            gauge(deliveries.size()),
                            count(deliveries, delivery -> delivery.grade() == HealthLevel.FAULT),
                            text(worst.note().isEmpty() ? "" : worst.subscriber() + ": " + worst.note())));
        });
        return levels;
    }

    /** A name may be too long for an index, and a SCADA point must keep its address, so the index is the name's hash. */
    private OID streamIndex(String bus, String name) {
        int index = BigEndian.i32(Hashes.sha256((bus + "/" + name).getBytes(StandardCharsets.UTF_8)), 0)
                & Integer.MAX_VALUE;
        while (index == 0 || !streamIndexes.add(index)) {
            index = (index + 1) & Integer.MAX_VALUE;
        }
        return new OID(new int[] {index});
    }

    private static List<Variable> columns(AlarmRecord alarm) {
        return List.of(
                text(alarm.kind()),
                health(HealthLevel.of(alarm.severity())),
                text(alarm.bus()),
                text(alarm.cep()),
                text(alarm.subject()),
                text(alarm.words()),
                time(alarm.raised()),
                truth(alarm.acknowledged().isPresent()),
                gauge(alarm.cause()),
                text(alarm.advice()));
    }

    private static OID index(AlarmRecord alarm) {
        return new OID(new int[] {(int) alarm.id()});
    }

    private void row(OID entry, OID index, List<Variable> values) {
        for (int at = 0; at < values.size(); at++) {
            objects.put(oid(entry, FIRST_COLUMN + at).append(index), values.get(at));
        }
    }

    private static Variable health(HealthLevel level) {
        return new Integer32(
                switch (level) {
                    case OK -> 1;
                    case WARNING -> 2;
                    case FAULT -> 3;
                    case UNKNOWN -> 4;
                    case IDLE -> 5;
                    case REVOKED -> 6;
                });
    }

    private static Variable stage(Stage stage) {
        return new Integer32(
                switch (stage) {
                    case MONITOR -> 1;
                    case PERMISSIVE -> 2;
                    case ENFORCE -> 3;
                });
    }

    private static Variable truth(boolean fact) {
        return new Integer32(fact ? 1 : 2);
    }

    private static <T> Variable count(List<T> items, Predicate<T> test) {
        return gauge(items.stream().filter(test).count());
    }

    private static Variable gauge(long value) {
        return new Gauge32(Math.clamp(value, 0L, 0xFFFF_FFFFL));
    }

    /** The DateAndTime of RFC 2579, in UTC. */
    private static Variable time(Instant instant) {
        ZonedDateTime time = instant.atZone(ZoneOffset.UTC);
        return new OctetString(new WireWriter()
                .u8(time.getYear() >> 8)
                .u8(time.getYear())
                .u8(time.getMonthValue())
                .u8(time.getDayOfMonth())
                .u8(time.getHour())
                .u8(time.getMinute())
                .u8(time.getSecond())
                .u8(time.getNano() / 100_000_000)
                .u8('+')
                .u8(0)
                .u8(0)
                .toArray());
    }
}
