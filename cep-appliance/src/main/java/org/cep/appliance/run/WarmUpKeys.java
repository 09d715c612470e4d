package org.cep.appliance.run;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.datapath.Snapshots;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.Admits;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.NameRow;
import org.cep.core.table.NameTable;
import org.cep.core.table.Route;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.table.StreamTable;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** Throwaway keys and tables for the two ends of a warm-up, with one stream in a policy and the rest outside it. */
final class WarmUpKeys {
    private static final SealingKey.Subscriber PEER = new SealingKey.Subscriber(1, 1);
    private static final SealingKey.Subscriber OTHER = new SealingKey.Subscriber(2, 2);
    private static final StreamPolicy STREAM = new StreamPolicy(
            "rehearsal",
            new StreamAddress(EtherType.GOOSE, new MacAddress(WarmUpFrames.MULTICAST), StreamAddress.ANY_APPID),
            "",
            "",
            List.of(),
            Stage.ENFORCE,
            false,
            "");

    /** The gocbRef is learned and the svID is not. */
    private static final NameTable NAMES = new NameTable(
            NameTable.EMPTY.directory(),
            PEER.cepId(),
            List.of(new NameRow(
                    new StreamName(StreamName.GOOSE, WarmUpFrames.NAME),
                    List.of(PEER.cepId()),
                    "",
                    Stage.ENFORCE,
                    true)));

    private final long source;
    private final long peer;
    private final LongFunction<FrameSequence> sequences;
    private final SecureRandom random;
    private final List<TrafficKey> keys = new ArrayList<>();
    private @Nullable PublisherRun run;
    private int nextId;

    WarmUpKeys(long source, long peer, LongFunction<FrameSequence> sequences, SecureRandom random) {
        this.sequences = sequences;
        this.source = source;
        this.peer = peer;
        this.random = random;
    }

    void renew(FrameAlgorithm algorithm, Snapshots sender, Snapshots receiver, long nowNanos) {
        keys.forEach(TrafficKey::close);
        keys.clear();
        FrameSequence sequence = sequences.apply(nowNanos);
        PublisherRun next =
                run == null ? PublisherRun.first(PEER.cepId(), 0, sequence, nowNanos) : run.next(0, sequence, nowNanos);
        run = next;
        next.clock().observe(0, nowNanos);
        List<OpeningKey> held = new ArrayList<>();
        Route multicast = route(algorithm, List.of(OTHER, PEER), sequence, next, held);
        Route unicast = route(algorithm, List.of(PEER), sequence, next, held);
        Source own = new Source.Own(Admits.NEITHER);
        Source remote = new Source.Remote(PEER.cepId(), unicast, List.copyOf(held), Admits.NEITHER);
        sender.setTable(table(multicast, Map.of(source, own, peer, remote), multicast));
        receiver.setTable(table(multicast, Map.of(peer, own, source, remote), null));
    }

    private static ForwardingTable table(Route multicast, Map<Long, Source> sources, @Nullable Route stream) {
        var row = new StreamRow(
                STREAM.id(), STREAM, OptionalLong.of(PEER.cepId()), true, Stage.ENFORCE, Admits.NEITHER, stream);
        return new ForwardingTable(
                Stage.ENFORCE,
                multicast,
                new LongMap<>(sources),
                ForwardingTable.EMPTY.unbound(),
                new StreamTable(List.of(row)),
                StreamTable.EMPTY,
                NAMES,
                Long.MAX_VALUE,
                ForwardingTable.UNKNOWN_MTU);
    }

    private Route route(
            FrameAlgorithm algorithm,
            List<SealingKey.Subscriber> subscribers,
            FrameSequence sequence,
            PublisherRun from,
            List<OpeningKey> held) {
        SignatureScheme scheme = algorithm.signature();
        var signing = scheme == null ? null : scheme.signingKey(Secret.random(SignatureScheme.SEED_LENGTH, random));
        var verifying = scheme == null || signing == null ? null : scheme.verifyingKey(signing.publicKey());
        SealingKey key = new SealingKey(
                nextId++,
                algorithm,
                Secret.random(FrameAlgorithm.KEY_LENGTH, random),
                Secret.random(FrameAlgorithm.KEY_LENGTH, random),
                signing,
                sequence);
        held.add(new OpeningKey(key.id(), algorithm, Bytes.EMPTY, key.secretsFor(PEER), verifying, from, 0));
        keys.addAll(List.of(key, held.getLast()));
        return Route.settled(ForwardingTable.EMPTY.multicast().wanted(), key.sealFor(subscribers, false));
    }
}
