package org.cep.appliance.status;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.port.PortState;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Revocation;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.KeyStatus;
import org.cep.core.meter.Flow;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Scope;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Route;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;

/** Finds the likeliest reason why a stream is not flowing, from the nearest cause to the farthest. */
record Diagnosis(
        ForwardingTable table,
        Directory directory,
        KeyingStatus keying,
        PortState device,
        PortState bus,
        Map<String, List<KeyStatus>> heldFrom) {
    Diagnosis(ForwardingTable table, Directory directory, KeyingStatus keying, PortState device, PortState bus) {
        this(
                table,
                directory,
                keying,
                device,
                bus,
                keying.keys().stream().filter(key -> !key.own()).collect(Collectors.groupingBy(KeyStatus::peer)));
    }

    StreamStatus of(Flow flow) {
        if (flow.state() == Flow.State.FLOWING) {
            return new StreamStatus(flow, algorithm(flow), "", Optional.empty(), "");
        }
        Optional<String> obstacle = obstacle(flow);
        Optional<Flow.LastDrop> drop = flow.stoppedBy().filter(_ -> obstacle.isEmpty());
        String trouble = obstacle.or(() -> drop.map(last -> "frames from " + last.source() + " are dropped as "
                        + last.reason().label() + ": " + meaning(flow, last)))
                .orElseGet(() -> flow.sending() ? "the device does not send it" : "nothing arrives; " + upstream(flow));
        return new StreamStatus(
                flow,
                algorithm(flow),
                trouble,
                drop.map(Flow.LastDrop::reason),
                flow.sending() ? "" : publisherName(flow));
    }

    /** A publisher that has a CEP should not arrive plain. */
    private String meaning(Flow flow, Flow.LastDrop drop) {
        return publisher(flow)
                .filter(_ -> drop.reason() == Drop.UNPROTECTED)
                .map(cep -> cep.devices().contains(drop.source())
                        ? "its publisher's CEP " + cep.name() + " does not seal them; see its stage and its cables"
                        : "its publisher's CEP " + cep.name() + " is not bound to that address; see cep status there")
                .orElse(drop.reason().meaning());
    }

    private String publisherName(Flow flow) {
        return publisher(flow)
                .map(Binding::name)
                .or(() -> directory.revocations().stream()
                        .filter(gone -> flow.entry().isPresent()
                                ? gone.role()
                                        .ieds()
                                        .contains(flow.entry().get().policy().publisher())
                                : flow.source()
                                        .filter(gone.role().devices()::contains)
                                        .isPresent())
                        .map(Revocation::name)
                        .findFirst())
                .orElse("");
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
                && (flow.source().map(source -> table.source(source.bits())).orElse(null) instanceof Source.Revoked
                        || flow.entry()
                                .filter(entry -> directory.isRevokedIed(
                                        entry.policy().publisher(),
                                        table.names().lan()))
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
                ? directory.byIed(
                        flow.entry().get().policy().publisher(), table.names().lan())
                : flow.source()
                        .flatMap(device ->
                                directory.byDevice(device, table.names().lan()));
    }

    private String algorithm(Flow flow) {
        if (flow.frames() > 0 && !flow.sealed() && !flow.sending()) {
            return "";
        }
        return (flow.sending() ? sealing(flow) : opening(flow)).orElse("");
    }

    private Optional<String> sealing(Flow flow) {
        Route unlisted = table.source(flow.address().destination().bits()) instanceof Source.Remote remote
                ? remote.unicast()
                : table.multicast();
        Route route = flow.entry().map(StreamRow::route).orElse(unlisted);
        return route.mode() == Mode.PLAIN || (flow.frames() > 0 && !flow.sealed())
                ? Optional.empty()
                : Optional.ofNullable(route.key()).map(key -> key.algorithm().name());
    }

    /** The stream's own key before a general one, and the key in use before the next. */
    private Optional<String> opening(Flow flow) {
        long stream = flow.entry().map(StreamRow::id).orElse(0L);
        boolean general = flow.entry().isPresent()
                || MacAddress.isGroup(flow.address().destination().bits());
        List<KeyStatus> held = publisher(flow)
                .map(cep -> heldFrom.getOrDefault(cep.name(), List.of()))
                .orElse(List.of());
        return Stream.concat(
                        held.stream()
                                .filter(key -> key.scope() instanceof Scope.OneStream own && own.stream() == stream),
                        held.stream()
                                .filter(key -> general
                                        ? key.scope() instanceof Scope.Group
                                        : key.scope() instanceof Scope.Pair))
                .findFirst()
                .map(KeyStatus::algorithm);
    }
}
