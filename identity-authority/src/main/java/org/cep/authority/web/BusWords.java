package org.cep.authority.web;

import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.station.Bus;
import org.cep.authority.station.CepHealth;
import org.cep.authority.station.Delivery;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;

/**
 * The words by which a filter finds each row. A row has those of whatever it is part of, so that one alarm, stream,
 * stage or address finds its rows in every list.
 */
final class BusWords {
    private final Map<String, List<Object>> streams = new HashMap<>();
    private final Map<String, List<Object>> ceps = new HashMap<>();
    private final Map<String, Stage> stages = new HashMap<>();
    private final Map<String, String> cepOfIed = new HashMap<>();
    private final Map<String, Set<String>> streamsOfCep = new HashMap<>();
    private final Map<String, List<AlarmRecord>> alarmsOfCep;

    BusWords(Bus bus) {
        alarmsOfCep = bus.alarms().stream().collect(Collectors.groupingBy(AlarmRecord::cep));
        bus.revoked().forEach(gone -> add(gone.name(), gone.role(), ""));
        for (CepHealth cep : bus.ceps()) {
            add(cep.name(), cep.binding().role(), cep.binding().control());
            cep.flows().forEach(flow -> carries(cep.name(), flow.name()));
        }
        bus.directory()
                .learned()
                .forEach(stream -> streams.put(
                        stream.name().toString(), words(stream.seen().address(), "")));
        for (StreamPolicy stream : bus.directory().streams()) {
            streams.put(stream.name(), words(stream.address(), stream.reference()));
            carries(cepOf(stream.publisher()), stream.name());
            stream.subscribers().forEach(ied -> carries(cepOf(ied), stream.name()));
        }
    }

    /** The name of an IED's CEP. Outside the policy a CEP with several IEDs stands for them itself. */
    String cepOf(String ied) {
        return cepOfIed.getOrDefault(ied, ied);
    }

    List<AlarmRecord> alarmsAt(String cep) {
        return alarmsOfCep.getOrDefault(cep, List.of());
    }

    Stream<Object> of(CepRow cep) {
        return join(
                Stream.of(cep.grade(), cep.stage(), cep.trouble()),
                cep(cep.name()),
                alarmsAt(cep.name()).stream().flatMap(BusWords::own),
                streamsOfCep.getOrDefault(cep.name(), Set.of()).stream().flatMap(this::stream));
    }

    Stream<Object> of(Delivery one) {
        String from = cepOf(one.publisher());
        String to = cepOf(one.subscriber());
        return join(
                Stream.of(one.publisher(), one.subscriber(), one.grade(), one.stage(), one.algorithm()),
                stream(one.stream()),
                cep(from),
                cep(to),
                bearingOn(one, from, to),
                bearingOn(one, to, from));
    }

    Stream<Object> of(AlarmRecord alarm) {
        return join(
                own(alarm),
                Stream.of(alarm.cep(), alarm.severity(), alarm.detail()),
                Stream.ofNullable(stages.get(alarm.cep())),
                cep(alarm.cep()),
                stream(alarm.subject()));
    }

    /** An alarm about another stream or another peer has no bearing on a delivery. */
    private Stream<Object> bearingOn(Delivery one, String cep, String peer) {
        Set<String> carried = streamsOfCep.getOrDefault(cep, Set.of());
        return alarmsAt(cep).stream()
                .filter(alarm -> alarm.subject().equals(one.stream())
                        || alarm.subject().equals(peer)
                        || !(carried.contains(alarm.subject()) || ceps.containsKey(alarm.subject())))
                .flatMap(BusWords::own);
    }

    private void add(String cep, Role role, Object control) {
        ceps.put(cep, List.of(cep, role.ieds(), role.devices(), control));
        stages.put(cep, role.stage());
        role.ieds().forEach(ied -> cepOfIed.put(ied, cep));
    }

    private void carries(String cep, String stream) {
        streamsOfCep.computeIfAbsent(cep, _ -> new HashSet<>()).add(stream);
    }

    private Stream<Object> cep(String name) {
        return ceps.getOrDefault(name, List.of()).stream();
    }

    private Stream<Object> stream(String name) {
        return join(Stream.of(name), streams.getOrDefault(name, List.of()).stream());
    }

    /** Not the subject: a dead CEP's name would find every peer that misses it. */
    private static Stream<Object> own(AlarmRecord alarm) {
        return Stream.of(
                alarm.kind(),
                alarm.attack()
                        .map(attack -> List.of(attack.sources(), attack.reasons()))
                        .orElse(List.of()));
    }

    private static List<Object> words(StreamAddress address, String reference) {
        return List.of(
                address.destination(),
                reference,
                address.appId() == StreamAddress.ANY_APPID
                        ? ""
                        : "0x" + HexFormat.of().toHexDigits((short) address.appId()));
    }

    private static Stream<Object> join(Stream<?>... parts) {
        return Stream.of(parts).flatMap(part -> part);
    }
}
