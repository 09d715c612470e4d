package org.cep.authority.station;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmKinds;
import org.cep.core.alarm.Alarm;

/** Which alarms explain which. */
final class Causes {
    private static final String PORT_DOWN = Alarm.Kind.PORT_DOWN.label();
    private static final String PORTS_SWAPPED = Alarm.Kind.PORTS_SWAPPED.label();
    private static final String WRONG_DEVICE = Alarm.Kind.WRONG_DEVICE.label();
    private static final String SILENT = Alarm.Kind.STREAM_SILENT.label();
    private static final String ATTACKED = Alarm.Kind.STREAM_ATTACKED.label();
    private static final String UNREACHABLE = Alarm.Kind.PEER_UNREACHABLE.label();
    private static final String REVOKED = Alarm.Kind.REVOKED.label();
    private static final Set<String> WAITING_FOR_PEER =
            labels(Alarm.Kind.REKEY_OVERDUE, Alarm.Kind.CHANGE_PENDING, Alarm.Kind.DELAY_LIMIT_WIDENED);
    private static final Set<String> SIGNS_OF_ATTACK =
            labels(Alarm.Kind.TAGS_FAILING, Alarm.Kind.INSIDER_FORGING, Alarm.Kind.STREAM_IMITATED);

    static final AlarmKey AUTHORITY_DOWN = new AlarmKey("", "", AlarmKinds.AUTHORITY_DOWN, "");

    private Causes() {}

    /** What would explain an alarm if it stood at the same time, the likeliest first. Look them up in an {@link #index}. */
    static Stream<AlarmKey> candidates(AlarmKey alarm, String peer) {
        String kind = alarm.kind();
        Place here = new Place(alarm.bus(), alarm.cep());
        Place there = new Place(alarm.bus(), peer);
        AlarmKey ownBus = here.key(PORT_DOWN, Alarm.BUS_PORT);
        AlarmKey absent = there.key(AlarmKinds.NOT_REPORTING, "");
        if (kind.equals(SILENT) || kind.equals(AlarmKinds.STREAM_TROUBLE)) {
            return Stream.of(
                    ownBus,
                    here.key(PORT_DOWN, Alarm.DEVICE_PORT),
                    here.key(PORTS_SWAPPED, ""),
                    here.key(WRONG_DEVICE, ""),
                    there.key(REVOKED, ""),
                    there.key(PORTS_SWAPPED, ""),
                    there.key(WRONG_DEVICE, ""),
                    there.key(PORT_DOWN, Alarm.BUS_PORT),
                    there.key(PORT_DOWN, Alarm.DEVICE_PORT),
                    there.key(SILENT, alarm.subject()),
                    absent,
                    here.key(ATTACKED, alarm.subject()));
        }
        if (kind.equals(UNREACHABLE)) {
            return Stream.of(
                    ownBus,
                    absent,
                    there.key(PORT_DOWN, Alarm.BUS_PORT),
                    there.key(Alarm.Kind.CONTROL_DOWN.label(), ""));
        }
        if (kind.equals(Alarm.Kind.CEP_CLONED.label()) && !peer.isEmpty()) {
            return Stream.of(there.key(kind, peer));
        }
        if (kind.equals(Alarm.Kind.PEER_ONE_WAY.label())) {
            return Stream.of(there.key(UNREACHABLE, alarm.cep()));
        }
        if (WAITING_FOR_PEER.contains(kind)) {
            return Stream.of(absent, here.key(UNREACHABLE, peer), here.key(Alarm.Kind.ALGORITHM_REFUSED.label(), peer));
        }
        if (SIGNS_OF_ATTACK.contains(kind)) {
            return Stream.of(here.key(ATTACKED, ""));
        }
        if (kind.equals(PORT_DOWN) && alarm.subject().equals(Alarm.DEVICE_PORT)) {
            return Stream.of(ownBus);
        }
        if (kind.equals(Alarm.Kind.AUTHORITY_UNREACHABLE.label())) {
            return Stream.of(AUTHORITY_DOWN, ownBus, here.key(AlarmKinds.NOT_REPORTING, ""));
        }
        return kind.equals(AlarmKinds.RESTARTED) ? Stream.of(here.key(AlarmKinds.NOT_REPORTING, "")) : Stream.empty();
    }

    /** Each alarm under the names by which a candidate may mean it: an attack also goes by no subject at all. */
    static Map<AlarmKey, AlarmKey> index(Collection<AlarmKey> alarms) {
        Map<AlarmKey, AlarmKey> index = new HashMap<>();
        for (AlarmKey alarm : alarms) {
            index.put(alarm, alarm);
            if (alarm.kind().equals(ATTACKED)) {
                index.putIfAbsent(new AlarmKey(alarm.bus(), alarm.cep(), ATTACKED, ""), alarm);
            }
        }
        return index;
    }

    private static Set<String> labels(Alarm.Kind... kinds) {
        return Stream.of(kinds).map(Alarm.Kind::label).collect(Collectors.toSet());
    }

    private record Place(String bus, String cep) {
        AlarmKey key(String kind, String subject) {
            return new AlarmKey(bus, cep, kind, subject);
        }
    }
}
