package org.cep.core.table;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Stage;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.LongMap;
import org.cep.core.plan.Audience;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Plan;
import org.cep.core.plan.Scope;

/**
 * All that the data threads need to know, as one immutable value.
 *
 * @param stage this CEP's own stage
 * @param multicast how multicast and broadcast frames outside the policy are sent
 * @param sources every bound or revoked device address
 * @param unbound stands for any other address
 * @param leaving streams that have left the policy, until the other side knows it
 * @param names who may send under each gocbRef and svID
 * @param maxDelayNanos how old a sealed frame may be
 * @param peerMtu what every peer can receive
 */
public record ForwardingTable(
        Stage stage,
        Route multicast,
        LongMap<Source> sources,
        Source.Unbound unbound,
        StreamTable streams,
        StreamTable leaving,
        NameTable names,
        long maxDelayNanos,
        int peerMtu) {
    public static final int UNKNOWN_MTU = Integer.MAX_VALUE;

    /** Seals nothing and admits nothing. */
    public static final ForwardingTable EMPTY = new ForwardingTable(
            Stage.ENFORCE,
            Route.settled(new Plan.Sending(Mode.SEALED, Scope.GROUP, new Audience(Set.of(), false)), null),
            new LongMap<>(Map.of()),
            new Source.Unbound(Admits.NEITHER),
            StreamTable.EMPTY,
            StreamTable.EMPTY,
            NameTable.EMPTY,
            0,
            UNKNOWN_MTU);

    public Source source(long address) {
        Source source = sources.get(address);
        return source == null ? unbound : source;
    }

    /** Every way in which this CEP sends. A peer's is there once for each of its devices. */
    public Stream<Route> routes() {
        return Stream.of(
                        Stream.of(multicast),
                        remotes().map(Source.Remote::unicast),
                        rows().flatMap(row -> Stream.ofNullable(row.route())))
                .flatMap(Function.identity());
    }

    /** The algorithms of the keys that seal and open. */
    public List<FrameAlgorithm> algorithms() {
        return Stream.<TrafficKey>concat(
                        routes().flatMap(route -> Stream.ofNullable(route.key())),
                        remotes().flatMap(remote -> remote.keys().stream()))
                .map(TrafficKey::algorithm)
                .distinct()
                .toList();
    }

    public Stream<Source.Remote> remotes() {
        return sources.values().filter(Source.Remote.class::isInstance).map(Source.Remote.class::cast);
    }

    public Stream<StreamRow> rows() {
        return Stream.concat(streams.rows().stream(), leaving.rows().stream());
    }
}
