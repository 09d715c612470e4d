package org.cep.authority.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import org.cep.authority.server.Authority;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;

/**
 * Three relays with a CEP each in monitor, a gateway with none, and a serving authority, on a fake clock. All is right
 * until a test makes a slip. The bus floods every frame, and each host sends its frames once in each round.
 */
final class CabledStation implements AutoCloseable {
    static final MacAddress GATEWAY = new MacAddress(0x0200_0000_0099L);

    private static final long BROADCAST = 0xFFFF_FFFF_FFFFL;

    /** One kind of frame, by the name that the authority should give it. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Sending(String name, MacAddress source, byte[] frame) {
        boolean isFor(MacAddress host) {
            long destination = Packets.view(frame).destination();
            return !host.equals(source) && (MacAddress.isGroup(destination) || destination == host.bits());
        }
    }

    /** A kind of frame that has reached a host in a form that it can read. */
    record Arrival(String name, MacAddress source, MacAddress host) {}

    private final Rig rig = new Rig();

    final Cep a = rig.enrol("A");
    final Cep b = rig.enrol("B");
    final Cep c = rig.enrol("C");
    final Operator operator;

    /** The CEP in each host's cable. */
    final Map<MacAddress, Cep> cables = new HashMap<>();

    final Set<Cep> turnedRound = new HashSet<>();
    final Map<Cep, List<Preset>> rules = new HashMap<>();
    final List<Sending> traffic = new ArrayList<>();

    private final List<Cep> ceps = List.of(a, b, c);
    private final Path state;
    private final Database database;
    private Authority authority;

    CabledStation(Path state) {
        this.state = state;
        operator = new Operator(state);
        operator.does("init", "--listen", Rig.AUTHORITY.toString(), "--identity", "ml-dsa-44");
        database = operator.open();
        for (Cep cep : ceps) {
            cables.put(device(cep), cep);
            rules.put(cep, List.of(Preset.ARP));
            bind(cep, role -> role.withStage(Stage.MONITOR));
        }
        rules.put(a, List.of(Preset.ARP, Preset.MMS));
        rig.change(directory -> directory.withStreams(List.of(publish(a, "B", "C"), publish(b, "A"), publish(c, "A"))));
        associate(GATEWAY, device(a));
        associate(device(b), device(c));
    }

    static MacAddress device(Cep cep) {
        return new MacAddress(cep.address());
    }

    void bind(Cep cep, UnaryOperator<Role> change) {
        Binding binding = rig.directory().byCepId(cep.binding().cepId()).orElseThrow();
        rig.change(directory -> directory.with(binding.withRole(change.apply(binding.role()))));
    }

    void editPolicy(UnaryOperator<List<StreamPolicy>> change) {
        rig.change(directory -> directory.withStreams(change.apply(directory.streams())));
    }

    static StreamPolicy trip(Cep publisher, String... subscribers) {
        String ied = publisher.binding().name();
        var address = new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), (int) publisher.address());
        return new StreamPolicy(
                ied + "/Trip", address, ied + "/Trip", ied, List.of(subscribers), Stage.ENFORCE, false, "");
    }

    void start(String algorithm) {
        ceps.forEach(cep -> cep.choices().algorithms(algorithm));
        database.put(rig.directory());
        authority = new Authority(database, rig.authority(), rig.algorithms(), rig.random(), _ -> {});
        rig.wires().listen(Rig.AUTHORITY, authority);
        // The test's thread waits for the command meanwhile, so the rig still has one thread at a time.
        Executor control = task -> {
            task.run();
            rig.wires().flush();
        };
        AuthoritySocket.serve(AuthorityState.at(state), authority, control, _ -> {});
        rig.start();
        ceps.forEach(this::loadRules);
        settle();
    }

    void loadRules(Cep cep) {
        cep.bridge()
                .snapshots()
                .setRules(Rules.of(rules.get(cep).stream().map(Preset::rule).toList()));
    }

    void cutOff(Cep cep) {
        rig.wires().kill(cep.control());
        rig.wires().cut(cep.control());
        rig.wires().flush();
    }

    /** Lets every CEP follow the directory. */
    void settle() {
        for (int second = 0; second < 3; second++) {
            authority.poll();
            rig.passMillis(1000);
        }
    }

    Set<Arrival> round() {
        Set<Arrival> arrivals = new HashSet<>();
        for (Sending sending : traffic) {
            List<byte[]> onBus = cross(sending.source, true, List.of(sending.frame));
            for (MacAddress host : List.of(device(a), device(b), device(c), GATEWAY)) {
                if (!host.equals(sending.source)
                        && cross(host, false, onBus).stream().anyMatch(frame -> readsAs(frame, sending.frame))
                        && sending.isFor(host)) {
                    arrivals.add(new Arrival(sending.name, sending.source, host));
                }
            }
            ceps.stream().filter(cep -> !cables.containsValue(cep)).forEach(cep -> cep.receive(onBus));
        }
        return arrivals;
    }

    @Override
    public void close() {
        database.close();
    }

    private List<byte[]> cross(MacAddress host, boolean towardsBus, List<byte[]> frames) {
        Cep cep = cables.get(host);
        if (cep == null) {
            return frames;
        }
        return towardsBus == turnedRound.contains(cep)
                ? cep.receive(frames)
                : frames.stream().flatMap(frame -> cep.send(frame).stream()).toList();
    }

    /** A device ignores what follows a stream's APDU. */
    private static boolean readsAs(byte[] frame, byte[] sent) {
        return frame.length >= sent.length && Arrays.equals(frame, 0, sent.length, sent, 0, sent.length);
    }

    private StreamPolicy publish(Cep publisher, String... subscribers) {
        StreamPolicy stream = trip(publisher, subscribers);
        send(
                stream.name(),
                device(publisher),
                Frames.MULTICAST,
                Packets.goose(stream.address().appId(), false, stream.reference()));
        return stream;
    }

    private void associate(MacAddress client, MacAddress server) {
        send(
                "arp",
                client,
                BROADCAST,
                "0806 0001 0800 0604 0001 %012x 0a000001 %s 0a000002".formatted(client.bits(), Packets.zeros(6)));
        send("mms", client, server.bits(), Packets.ipv4(6, Packets.tcp(40000, 102, Packets.ACK)));
        send("mms", server, client.bits(), Packets.ipv4(6, Packets.tcp(102, 40000, Packets.ACK)));
    }

    private void send(String name, MacAddress source, long destination, String rest) {
        traffic.add(new Sending(name, source, Frames.of(destination, source.bits(), rest)));
    }
}
