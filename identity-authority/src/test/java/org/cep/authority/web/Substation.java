package org.cep.authority.web;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.authority.server.SessionState;
import org.cep.authority.station.StationSnapshot;
import org.cep.core.alarm.Attack;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;

/** A made-up bus on which each relay trips the next few, with the reports that its CEPs would send. */
public final class Substation {
    private final List<String> ieds;
    private final int reach;
    private volatile Directory directory;
    private final Set<Integer> attacked = new CopyOnWriteArraySet<>();
    private final Set<Integer> dead = new CopyOnWriteArraySet<>();

    Substation(String bus, List<String> ieds, int streamsEach, int reach) {
        this.ieds = ieds;
        this.reach = reach;
        Map<String, Bytes> entries = new HashMap<>();
        List<StreamPolicy> streams = new ArrayList<>();
        for (int i = 0; i < ieds.size(); i++) {
            Stage stage = i % 7 == 3 ? Stage.PERMISSIVE : Stage.ENFORCE;
            Role role = new Role(List.of(new MacAddress(0x0200_0000_0000L + i)), List.of(ieds.get(i)), stage);
            Identity identity = new Identity("ML-DSA-65", Bytes.of((bus + i).getBytes(StandardCharsets.UTF_8)));
            Binding binding = new Binding(cep(i), identity.cepId(), role, identity, new Endpoint("192.0.2.11", 1 + i));
            entries.putAll(Directory.empty(bus).with(binding).entries());
            for (int block = 0; block < streamsEach; block++) {
                StreamAddress address =
                        new StreamAddress(EtherType.GOOSE, new MacAddress(0x010c_cd01_0000L + i), block);
                List<String> subscribers = subscribers(i).mapToObj(ieds::get).toList();
                streams.add(new StreamPolicy(
                        ieds.get(i) + "/PROT/Trip" + block,
                        address,
                        "",
                        ieds.get(i),
                        subscribers,
                        Stage.ENFORCE,
                        false,
                        ""));
            }
        }
        directory = new Directory(bus, 1, entries).withStreams(streams);
    }

    public static Substation of(String bus, int ceps, int streamsEach, int reach) {
        return new Substation(
                bus, IntStream.range(0, ceps).mapToObj("RELAY_%04d"::formatted).toList(), streamsEach, reach);
    }

    static String cep(int index) {
        return "cep-%04d".formatted(index);
    }

    public static StationSnapshot survey(long nowNanos, Substation... buses) {
        return new StationSnapshot(
                Stream.of(buses).map(bus -> bus.directory).toList(),
                Stream.of(buses).flatMap(bus -> bus.presences(nowNanos)).toList(),
                nowNanos);
    }

    Directory directory() {
        return directory;
    }

    /** The CEP stops reporting, and its subscribers miss its streams. */
    public void switchOff(int index) {
        dead.add(index);
    }

    /** Forged frames claim the first stream of the relay before this one. */
    void attack(int index) {
        attacked.add(index);
    }

    void revoke(int index) {
        directory = directory.with(Revocation.of(directory.byName(cep(index)).orElseThrow()));
    }

    void switchOn(int index) {
        dead.remove(index);
    }

    private IntStream subscribers(int publisher) {
        return IntStream.rangeClosed(1, reach).map(step -> (publisher + step) % ieds.size());
    }

    private Stream<Episode> streamAlarms(String ied, List<Flow> flows) {
        int index = ieds.indexOf(ied);
        Stream<Episode> silences = flows.stream()
                .filter(flow -> !flow.trouble().isEmpty())
                .map(flow -> new Episode(
                        "stream-silent",
                        flow.name(),
                        cep(ieds.indexOf(flow.name().replaceFirst("/PROT/Trip.$", ""))),
                        flow.name() + ": nothing arrives",
                        0,
                        Optional.empty()));
        String claimed = ieds.get(Math.max(0, index - 1)) + "/PROT/Trip0";
        Attack frames = new Attack(List.of("02:66:00:00:00:66"), List.of("unprotected"), 100, 0, 0, 0);
        return Stream.concat(
                silences,
                Stream.of(new Episode(
                                "stream-attacked",
                                claimed,
                                "",
                                "frames claim to be " + claimed,
                                0,
                                Optional.of(frames)))
                        .filter(_ -> attacked.contains(index)));
    }

    private Stream<SessionState> presences(long nowNanos) {
        Map<String, List<Flow>> flows = new HashMap<>();
        Set<String> silent = dead.stream().map(ieds::get).collect(Collectors.toSet());
        for (StreamPolicy stream : directory.streams()) {
            boolean lost = silent.contains(stream.publisher());
            Flow sent = new Flow(stream.id(), stream.name(), true, "HMAC-SHA256", 2, 100, "");
            Flow got = new Flow(
                    stream.id(),
                    stream.name(),
                    false,
                    "HMAC-SHA256",
                    lost ? 0 : 2,
                    lost ? 9000 : 100,
                    lost ? "silent" : "");
            flows.computeIfAbsent(stream.publisher(), _ -> new ArrayList<>()).add(sent);
            stream.subscribers()
                    .forEach(ied ->
                            flows.computeIfAbsent(ied, _ -> new ArrayList<>()).add(got));
        }
        List<Episode> alarms = dead.stream()
                .map(index -> new Episode(
                        "peer-unreachable",
                        cep(index),
                        cep(index),
                        cep(index) + " does not answer",
                        0,
                        Optional.empty()))
                .toList();
        return directory.bindings().stream().map(binding -> {
            String ied = binding.role().ieds().getFirst();
            Health health = new Health(
                    ied,
                    "",
                    3,
                    Stream.concat(alarms.stream(), streamAlarms(ied, flows.getOrDefault(ied, List.of())))
                            .filter(_ -> !silent.contains(ied))
                            .toList(),
                    List.of(new Health.Count("replay", 2)),
                    flows.getOrDefault(ied, List.of()));
            return new SessionState(
                    binding.cepId(),
                    !silent.contains(ied),
                    directory.serial(),
                    health,
                    nowNanos,
                    SessionState.Answer.IDENTIFIED);
        });
    }
}
