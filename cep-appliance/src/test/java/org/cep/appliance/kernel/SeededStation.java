package org.cep.appliance.kernel;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.cep.core.bypass.Rules;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.DuplicateWindow;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.MacAddress;
import org.cep.core.plan.Audience;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Plan;
import org.cep.core.plan.Scope;
import org.cep.core.table.Admits;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.NameRow;
import org.cep.core.table.NameTable;
import org.cep.core.table.Route;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.table.StreamTable;
import org.cep.core.table.Transition;
import org.cep.core.wire.Bytes;
import org.cep.host.config.BypassSection;
import org.cep.host.yaml.Yaml;

/**
 * A forwarding table with every kind of row, and rules, as a seed decides. Two that are made with the same seeds are equal,
 * and share no key or window.
 */
final class SeededStation {
    static final long OWN_CEP = 10;
    static final long OWN_DEVICE = 0x0200_0000_0001L;
    static final long REVOKED_DEVICE = 0x0200_0000_0005L;
    static final long MAX_DELAY_NANOS = 250_000_000;
    static final long GROUP = 0x010C_CD01_0000L;
    static final List<String> NAMES = List.of("G", "A/LLN0$GO$Trip", "B/LLN0$GO$Trip", "MU01", "x".repeat(129));

    /** Each has the device with the next address. The second has a partner, and the third is behind a RedBox. */
    static final List<Long> PEERS = List.of(11L, 12L, 13L);

    static final long PARTNER = 22;

    private static final List<String> RULES = List.of(
            "",
            "ptp, ntp, arp, lldp, stp, mrp, prp-supervision, hsr-supervision, icmp, ssh, mms, eapol",
            "{action: drop, match: {simulated: true}}, {action: protect, from: bus, preset: mms},"
                    + " {match: {vlan-priority: 5-6, not: {vlan: 0}}}, {action: drop, match: {dst-ip: 'fe80::/10'}}",
            "{action: drop, match: {bytes: {in: payload, offset: 30, value: '01', mask: '03'}}},"
                    + " {match: [{appid: [2, 4, 6, 0x4001-0x4002]}, {src-ip: 192.0.2.0/25}, {ip-fragment: true}]}",
            "{match: [bytes: {offset: 10, value: '0001 8100 8000 88'}, bytes: {in: data, offset: 1, value: '02'},"
                    + " {ip-protocol: 2-50, not: {bytes: {in: ip-payload, offset: 15, value: '00'}}}]}",
            "{match: {gocb-ref: 'A/*'}}, {action: drop, from: bus, match: {sv-id: MU01}}, {action: protect, match: everything}");

    /** A peer's key, and the same as a subscriber who lacks the publisher's tag secret would make it. */
    record PeerKey(long device, SealingKey genuine, SealingKey insiders, SealingKey.Subscriber us) {}

    final List<PeerKey> peerKeys = new ArrayList<>();
    final List<TrafficKey> keys = new ArrayList<>();
    final int busMtu;
    final int deviceMtu;
    private final int peerMtu;
    final Rules rules;
    final ForwardingTable table;

    private final SplittableRandom random;
    private final List<String> algorithms;
    private final FrameSequence sequence;
    private final Lasting lasting;
    private final long nowNanos;

    /** What passes from one table to the next. */
    static final class Lasting {
        final Map<Long, PublisherRun> runs = new HashMap<>();
        final DuplicateWindow delivered = new DuplicateWindow();
    }

    /** Only a mixed one has keys that belong to the process, and routes that wait for a key. */
    SeededStation(long seed, boolean mixed, FrameSequence sequence, Lasting lasting, long nowNanos) {
        random = new SplittableRandom(seed);
        this.sequence = sequence;
        this.lasting = lasting;
        this.nowNanos = nowNanos;
        algorithms = mixed
                ? List.of("HMAC-SHA256", "ChaCha20-Poly1305", "AES-256-GCM", "AES-256-GMAC")
                : List.of("HMAC-SHA256", "HMAC-SHA256", "ChaCha20-Poly1305");
        busMtu = any(List.of(1500, 1500, 1560, 576, 9216));
        deviceMtu = any(List.of(1500, 9216, 9216));
        peerMtu = any(List.of(9216, 9216, 1500, 1506));
        rules = BypassSection.read(Yaml.parse(("[" + any(RULES) + "]").getBytes(StandardCharsets.UTF_8), "rules"));
        Map<Long, Source> sources = new HashMap<>();
        sources.put(OWN_DEVICE, new Source.Own(admits()));
        sources.put(REVOKED_DEVICE, new Source.Revoked(admits()));
        for (int i = 0; i < PEERS.size(); i++) {
            long device = OWN_DEVICE + 1 + i;
            List<OpeningKey> held = held(PEERS.get(i), device);
            if (i == 1) {
                held.addAll(held(PARTNER, device));
            }
            Route unicast = mixed && i == 0 ? Route.settled(sending(), null) : route();
            var partner = i == 1 ? new Source.Partner(PARTNER, lasting.delivered) : null;
            sources.put(device, new Source.Remote(PEERS.get(i), unicast, held, admits(), partner, i == 2));
        }
        table = new ForwardingTable(
                stage(),
                route(),
                new LongMap<>(sources),
                new Source.Unbound(new Admits(admits().plain(), Transition.OFF)),
                streams(random.nextInt(12)),
                streams(random.nextInt(3)),
                names(),
                MAX_DELAY_NANOS,
                peerMtu);
    }

    private List<OpeningKey> held(long cepId, long device) {
        PublisherRun run = lasting.runs.compute(
                cepId,
                (_, last) -> last == null
                        ? PublisherRun.first(cepId, 0, sequence, nowNanos)
                        : last.next(0, sequence, nowNanos));
        run.clock().observe(0, nowNanos);
        List<OpeningKey> held = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            SealingKey key = key(new FrameSequence(0));
            var us = new SealingKey.Subscriber(OWN_CEP, random.nextInt(SubscriberTag.SLOTS));
            held.add(new OpeningKey(key.id(), key.algorithm(), Bytes.EMPTY, key.secretsFor(us), null, run, 3));
            var insiders =
                    new SealingKey(key.id(), key.algorithm(), key.secret(), secret(), null, new FrameSequence(0));
            peerKeys.add(new PeerKey(device, key, insiders, us));
        }
        keys.addAll(held);
        return held;
    }

    private StreamTable streams(int count) {
        List<StreamRow> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            var address = new StreamAddress(
                    any(List.of(EtherType.GOOSE, EtherType.SV)),
                    new MacAddress(GROUP + random.nextInt(2)),
                    any(List.of(StreamAddress.ANY_APPID, 1, 2)));
            long publisher = OWN_CEP + random.nextInt(5);
            var policy =
                    new StreamPolicy("s" + i, address, any(NAMES), "IED" + publisher, List.of(), stage(), false, "");
            rows.add(new StreamRow(
                    random.nextLong(),
                    policy,
                    publisher > PEERS.getLast() ? OptionalLong.empty() : OptionalLong.of(publisher),
                    random.nextInt(5) > 0,
                    stage(),
                    admits(),
                    publisher == OWN_CEP ? route() : null));
        }
        return new StreamTable(rows);
    }

    private NameTable names() {
        List<NameRow> rows = new ArrayList<>();
        for (String name : random.nextInt(4) == 0 ? List.<String>of() : NAMES) {
            for (long scope : List.of(StreamName.GOOSE, 1L)) {
                List<Long> ceps = LongStream.rangeClosed(OWN_CEP, PEERS.getLast())
                        .filter(_ -> random.nextInt(4) > 0)
                        .boxed()
                        .toList();
                rows.add(new NameRow(
                        new StreamName(scope, Bytes.of(name.getBytes(StandardCharsets.UTF_8))),
                        ceps,
                        "",
                        stage(),
                        random.nextBoolean()));
            }
        }
        return new NameTable(Directory.empty("bus"), OWN_CEP, rows);
    }

    private Route route() {
        SealingKey key = key(sequence);
        keys.add(key);
        int count = any(List.of(0, 1, 1, 2, 3, 13, 40, 128));
        List<SealingKey.Subscriber> subscribers = IntStream.range(0, count)
                .mapToObj(i -> new SealingKey.Subscriber(100 + i, 31 * i))
                .toList();
        return Route.settled(sending(), key.sealFor(subscribers, count == 40));
    }

    private Plan.Sending sending() {
        Mode mode = any(List.of(Mode.SEALED, Mode.SEALED, Mode.SEALED, Mode.COMPATIBLE, Mode.PLAIN));
        return new Plan.Sending(mode, Scope.GROUP, new Audience(Set.of(), false), random.nextInt(4) == 0);
    }

    private SealingKey key(FrameSequence numbers) {
        FrameAlgorithm algorithm = Algorithms.standard().frame(any(algorithms)).orElseThrow();
        return new SealingKey(TrafficKey.baseId(random.nextInt()), algorithm, secret(), secret(), null, numbers);
    }

    private Secret secret() {
        byte[] bytes = new byte[FrameAlgorithm.KEY_LENGTH];
        random.nextBytes(bytes);
        return Secret.taking(bytes);
    }

    private Admits admits() {
        return new Admits(Transition.settled(random.nextInt(3) == 0), Transition.settled(random.nextInt(3) == 0));
    }

    private Stage stage() {
        return any(List.of(Stage.ENFORCE, Stage.ENFORCE, Stage.PERMISSIVE, Stage.MONITOR));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
