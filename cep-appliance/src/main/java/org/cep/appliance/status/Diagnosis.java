package org.cep.appliance.status;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.appliance.port.PortState;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.envelope.SealingKey;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyTable;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keying.Mode;
import org.cep.core.keying.Scope;
import org.cep.core.keying.StreamTable;
import org.cep.core.meter.Flow;

/** Finds the likeliest reason why a stream is not flowing, from the nearest cause to the farthest. */
record Diagnosis(KeyTable keys, Directory directory, KeyingStatus keying, PortState device, PortState bus) {
    StreamStatus of(Flow flow) {
        if (flow.state() == Flow.State.FLOWING) {
            return new StreamStatus(flow, algorithm(flow), "", Optional.empty());
        }
        Optional<String> obstacle = obstacle(flow);
        Optional<Flow.LastDrop> drop = flow.stoppedBy().filter(_ -> obstacle.isEmpty());
        String trouble = obstacle.or(() -> drop.map(last -> "frames from " + last.source() + " are dropped as "
                        + last.reason().label() + ": " + last.reason().meaning()))
                .orElseGet(() -> flow.sending() ? "the device does not send it" : "nothing arrives; " + upstream(flow));
        return new StreamStatus(flow, algorithm(flow), trouble, drop.map(Flow.LastDrop::reason));
    }

    /** A cause of which any drops are only the symptom. */
    private Optional<String> obstacle(Flow flow) {
        // The bus first: its loss takes the device's link down too.
        for (PortState port : List.of(bus, device)) {
            if (!port.open() || !port.carrier()) {
                return Optional.of("the port " + port.name() + " has no link");
            }
        }
        if (flow.sending()) {
            return Optional.empty();
        }
        if (flow.entry().filter(entry -> !entry.subscribed()).isPresent()) {
            return Optional.of("the policy does not list this device as a subscriber");
        }
        return isRevoked(flow) ? Optional.of("its publisher's CEP was revoked") : Optional.empty();
    }

    private boolean isRevoked(Flow flow) {
        return publisher(flow).isEmpty()
                && (flow.source()
                                        .map(source -> keys.stations().get(source.bits()))
                                        .orElse(null)
                                instanceof KeyTable.Revoked
                        || flow.entry()
                                .filter(entry ->
                                        directory.isRevokedIed(entry.policy().publisher()))
                                .isPresent());
    }

    private String upstream(Flow flow) {
        return publisher(flow)
                .map(cep -> keying.peers().stream().anyMatch(peer -> peer.name().equals(cep.name()) && peer.connected())
                        ? "its publisher's CEP " + cep.name() + " answers, so see cep status there, then the switches"
                        : "its publisher's CEP " + cep.name() + " does not answer either")
                .orElse("its publisher has no CEP");
    }

    private Optional<Binding> publisher(Flow flow) {
        return flow.entry().isPresent()
                ? directory.byIed(flow.entry().get().policy().publisher())
                : flow.source().flatMap(directory::byDevice);
    }

    private String algorithm(Flow flow) {
        if (flow.frames() > 0 && !flow.sealed() && !flow.sending()) {
            return "";
        }
        return (flow.sending() ? sealing(flow) : opening(flow))
                .map(FrameAlgorithm::name)
                .orElse("");
    }

    private Optional<FrameAlgorithm> sealing(Flow flow) {
        Optional<StreamTable.Sending> sending = flow.entry().map(StreamTable.Entry::sending);
        if (sending.map(StreamTable.Sending::mode).orElse(keys.mode()) == Mode.PLAIN
                || (flow.frames() > 0 && !flow.sealed())) {
            return Optional.empty();
        }
        KeyTable.Route unlisted =
                keys.stations().get(flow.address().destination().bits()) instanceof KeyTable.Remote remote
                        ? remote.route()
                        : keys.group();
        return Optional.ofNullable(sending.flatMap(own -> own.routes().stream().findFirst())
                        .orElse(unlisted)
                        .key())
                .map(SealingKey::algorithm);
    }

    /** The stream's own key before a general one, and a key that has opened a frame before the next. */
    private Optional<FrameAlgorithm> opening(Flow flow) {
        long stream = flow.entry().map(StreamTable.Entry::id).orElse(0L);
        boolean multicast = MacAddress.isGroup(flow.address().destination().bits());
        return publisher(flow).stream()
                .flatMap(cep -> cep.devices().stream().limit(1))
                .flatMap(address -> keys.stations().get(address.bits()) instanceof KeyTable.Remote remote
                        ? remote.keys().stream()
                        : Stream.empty())
                .filter(held -> !held.retired())
                .filter(held -> held.isFor(stream)
                        || (multicast ? held.scope() instanceof Scope.Group : held.scope() instanceof Scope.Pair))
                .max(Comparator.<KeyTable.Held, Boolean>comparing(held -> held.isFor(stream))
                        .thenComparing(held -> held.key().verified())
                        .thenComparingLong(KeyTable.Held::rank))
                .map(held -> held.key().algorithm());
    }
}
