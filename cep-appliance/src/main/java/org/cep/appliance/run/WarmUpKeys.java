package org.cep.appliance.run;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.Mode;
import org.cep.core.keying.Scope;
import org.cep.core.keying.StreamTable;
import org.cep.core.keying.Waiting;
import org.cep.core.pipeline.Snapshots;
import org.jspecify.annotations.Nullable;

/** Throwaway keys of every scope for the two ends of a rehearsal, with one stream in a policy and the rest outside it. */
final class WarmUpKeys {
    private static final long UNIT = 1;
    private static final StreamPolicy STREAM = new StreamPolicy(
            "rehearsal",
            new StreamAddress(EtherType.GOOSE, new MacAddress(WarmUpFrames.MULTICAST), StreamAddress.ANY_APPID),
            "",
            "",
            List.of(),
            Stage.ENFORCE,
            false,
            "");

    private final long source;
    private final long peer;
    private final SecureRandom random;
    private final Map<Scope, StreamOrder> orders = new HashMap<>();
    private int keys;

    WarmUpKeys(long source, long peer, SecureRandom random) {
        this.source = source;
        this.peer = peer;
        this.random = random;
    }

    void renew(FrameAlgorithm algorithm, Snapshots sender, Snapshots receiver) {
        List<KeyTable.Held> held = new ArrayList<>();
        KeyTable.Route group = route(algorithm, Scope.GROUP, held);
        KeyTable.Route pair = route(algorithm, new Scope.Pair(UNIT), held);
        KeyTable.Route stream = route(algorithm, new Scope.Shared(STREAM.id(), STREAM.address()), held);
        KeyTable.Station remote = new KeyTable.Remote(UNIT, pair, List.copyOf(held), true, false);
        var sending = new StreamTable.Sending(Mode.SEALED, Stream.of(stream).toList());
        sender.setKeys(table(group, Map.of(source, new KeyTable.Own(), peer, remote), sending));
        receiver.setKeys(table(group, Map.of(peer, new KeyTable.Own(), source, remote), null));
    }

    private static KeyTable table(
            KeyTable.Route group, Map<Long, KeyTable.Station> stations, StreamTable.@Nullable Sending sending) {
        var entry = new StreamTable.Entry(
                STREAM.id(), STREAM, true, OptionalLong.of(UNIT), true, Stage.ENFORCE, false, sending);
        return new KeyTable(
                group, new LongMap<>(stations), new StreamTable(List.of(entry)), Stage.ENFORCE, Mode.SEALED);
    }

    private KeyTable.Route route(FrameAlgorithm algorithm, Scope scope, List<KeyTable.Held> held) {
        Secret secret = Secret.random(FrameAlgorithm.KEY_LENGTH, random);
        SignatureScheme scheme = algorithm.signature();
        var signing = scheme == null ? null : scheme.signingKey(Secret.random(SignatureScheme.SEED_LENGTH, random));
        var verifying = scheme == null || signing == null ? null : scheme.verifyingKey(signing.publicKey());
        StreamOrder order = orders.computeIfAbsent(scope, _ -> new StreamOrder());
        keys++;
        held.add(new KeyTable.Held(
                new OpeningKey(keys, algorithm, secret, verifying, 0), scope, keys, order, true, false));
        return new KeyTable.Route(scope, new SealingKey(keys, algorithm, secret, signing), new Waiting());
    }
}
