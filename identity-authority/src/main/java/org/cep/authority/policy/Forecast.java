package org.cep.authority.policy;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.bypass.Side;
import org.cep.core.control.Misplacement;
import org.cep.core.control.Traffic;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.NameCursor;
import org.cep.core.plan.LanView;
import org.cep.core.plan.StageRules;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** What the CEPs would do with the traffic that they have seen, were one directory in force. */
final class Forecast {
    /**
     * How frames reach the bus.
     *
     * @param why the reason, unless they are sealed
     */
    private record Sent(Form form, String why) {}

    private enum Form {
        DROPPED,
        PLAIN,
        /** Sealed, and a host with no key can still read them. */
        READABLE,
        WRAPPED
    }

    private final Directory directory;
    private final SeenTraffic seen;
    private final Map<MacAddress, List<StreamPolicy>> byDestination;
    private final Map<StreamName, StreamPublishers.Entry> publishers;
    private final Map<Lan, Map<StreamPolicy, StageRules>> rules = new EnumMap<>(Lan.class);
    private final Map<Long, Optional<String>> wrongIeds = new HashMap<>();

    Forecast(Directory directory, SeenTraffic seen) {
        this.directory = directory;
        this.seen = seen;
        byDestination = directory.streams().stream()
                .collect(Collectors.groupingBy(stream -> stream.address().destination()));
        publishers = StreamPublishers.of(directory);
    }

    /** Why this CEP would not pass the traffic on to its other port, if it would not. */
    Optional<String> obstacle(Traffic traffic, long cepId) {
        Binding cep = directory.byCepId(cepId).orElseThrow();
        if (traffic.port() == Side.BUS) {
            return notDelivered(traffic, cep);
        }
        return Optional.of(sentBy(cep, traffic))
                .filter(sent -> sent.form == Form.DROPPED)
                .map(Sent::why);
    }

    /** Whether what this CEP's device sends would be of no use to a host that has no key. */
    boolean wraps(Traffic traffic, long cepId) {
        return sentBy(directory.byCepId(cepId).orElseThrow(), traffic).form == Form.WRAPPED;
    }

    /** The stream of the policy. As in a CEP, the name counts only where the address is shared. */
    Optional<StreamPolicy> listed(Traffic traffic) {
        List<StreamPolicy> covering = byDestination.getOrDefault(traffic.destination(), List.of()).stream()
                .filter(stream ->
                        traffic.stream().filter(stream.address()::covers).isPresent())
                .toList();
        return covering.stream()
                .filter(stream -> stream.reference().equals(traffic.name()))
                .findFirst()
                .or(() -> covering.stream().findFirst());
    }

    /** Behind a RedBox, to lose one LAN's copy is a loss too. A device that has a CEP on one LAN only is taken to be on no other. */
    Optional<String> notDelivered(Traffic traffic, Binding cep) {
        List<Lan> served = SeenTraffic.lansOf(cep).stream()
                .filter(lan -> seen.sender(traffic, lan).isPresent()
                        || directory.byDevice(traffic.source(), lan).isPresent())
                .toList();
        return (served.isEmpty() ? SeenTraffic.lansOf(cep) : served)
                .stream()
                        .map(lan -> seen.sender(traffic, lan)
                                .flatMap(directory::byCepId)
                                .map(sender -> sentBy(sender, traffic))
                                .orElseGet(() -> unsealed(traffic, cep, lan)))
                        .distinct()
                        .flatMap(sent -> notDelivered(traffic, cep, sent).stream())
                        .findFirst();
    }

    /** A CEP whose ports are swapped judges its own device's frames as if they came from the bus. */
    private Sent unsealed(Traffic traffic, Binding receiver, Lan lan) {
        Sent plain = new Sent(Form.PLAIN, whyNoCepSends(traffic, receiver, lan));
        return directory
                .byDevice(traffic.source(), lan)
                .filter(owner -> !owner.equals(receiver) && seen.is(owner, Misplacement.Kind.PORTS_SWAPPED))
                .flatMap(owner -> notDelivered(traffic, owner, plain))
                .map(why -> new Sent(Form.DROPPED, why))
                .orElse(plain);
    }

    /** What never reaches the bus is its sender's loss, and not each receiver's too. */
    private Optional<String> notDelivered(Traffic traffic, Binding cep, Sent sent) {
        Optional<StreamPolicy> listed = listed(traffic);
        boolean subscribed = listed.map(stream ->
                        !Collections.disjoint(stream.subscribers(), cep.role().ieds()))
                .orElse(true);
        boolean addressed = traffic.isMulticast() || cep.devices().contains(traffic.destination());
        if (sent.form == Form.DROPPED
                || (sent.form != Form.PLAIN && subscribed && addressed)
                || (sent.form != Form.WRAPPED && admitsPlain(traffic, cep, subscribed))) {
            return Optional.empty();
        }
        Optional<String> misplaced = seen.misplacement(cep)
                .filter(found -> !addressed
                        || found.kind() == Misplacement.Kind.PORTS_SWAPPED
                        || found.kind() == Misplacement.Kind.OTHER_CABLE)
                .map(Misplacement::words);
        if (misplaced.isPresent()) {
            return misplaced;
        }
        if (!subscribed) {
            return wrongIed(cep)
                    .or(() -> Optional.of("the policy does not list "
                            + PolicyText.some(cep.role().ieds())
                            + " as a subscriber; if it listens, correct the SCD file or the policy"));
        }
        return Optional.of(addressed ? sent.why : notBound(traffic.destination(), cep));
    }

    private boolean admitsPlain(Traffic traffic, Binding cep, boolean subscribed) {
        StreamPolicy stream = listed(traffic).orElse(null);
        if (stream != null) {
            return (subscribed || cep.role().ieds().contains(stream.publisher()))
                    ? rules(stream, cep).admitsPlain(cep.stage())
                    : rules(stream, cep).admitsPlainUnsubscribed(cep.stage());
        }
        boolean revoked = directory.revocations().stream()
                .anyMatch(gone -> gone.role().lan().meets(cep.lan())
                        && gone.role().devices().contains(traffic.source()));
        return directory
                .byDevice(traffic.source(), cep.lan())
                .map(owner -> owner.equals(cep)
                        ? StageRules.REVOKED
                        : StageRules.unlisted(view(cep).stage(owner), false))
                .orElse(revoked ? StageRules.REVOKED : StageRules.STRANGER)
                .admitsPlain(cep.stage());
    }

    private Sent sentBy(Binding cep, Traffic traffic) {
        StreamPolicy stream = listed(traffic).orElse(null);
        Stage stage = stream == null ? cep.stage() : cep.stage().earlier(stream.stage());
        Optional<Binding> addressee =
                directory.byDevice(traffic.destination(), cep.lan()).filter(other -> !other.equals(cep));
        Optional<String> fault = cannotSeal(cep, traffic)
                .or(() -> stream == null && !traffic.isMulticast() && addressee.isEmpty()
                        ? Optional.of(whyNoCepReceives(traffic, cep))
                        : Optional.empty());
        if (fault.isPresent()) {
            return new Sent(stage == Stage.ENFORCE ? Form.DROPPED : Form.PLAIN, fault.get());
        }
        boolean toCepPastMonitor = addressee
                .filter(other -> view(cep).stage(other) != Stage.MONITOR)
                .isPresent();
        return switch ((stream == null ? StageRules.unlisted(stage, toCepPastMonitor) : rules(stream, cep)).mode()) {
            case PLAIN -> new Sent(Form.PLAIN, cep.name() + " is in monitor and does not seal");
            case COMPATIBLE -> new Sent(Form.READABLE, "");
            case SEALED ->
                new Sent(traffic.mayStayReadable() && leavesReadable(cep, stream) ? Form.READABLE : Form.WRAPPED, "");
        };
    }

    private Optional<String> cannotSeal(Binding cep, Traffic traffic) {
        if (!cep.devices().contains(traffic.source())) {
            return Optional.of(misplaced(cep).orElse(notBound(traffic.source(), cep)));
        }
        Optional<StreamPolicy> listed = listed(traffic);
        if (listed.isPresent()) {
            return listed.filter(stream -> !cep.role().ieds().contains(stream.publisher()))
                    .map(stream -> wrongIed(cep)
                            .orElse("the policy gives it to " + stream.publisher()
                                    + "; correct the policy, or for a test set use cep allow at " + cep.name()));
        }
        return name(traffic)
                .map(publishers::get)
                .filter(entry -> !entry.includes(cep.cepId()))
                .map(entry -> "its name belongs to " + entry.words()
                        + "; correct the policy, or use cep-authority streams move");
    }

    /** The device sends only streams that the policy gives to other IEDs. */
    Optional<String> wrongIed(Binding cep) {
        return wrongIeds.computeIfAbsent(cep.cepId(), _ -> {
            List<String> ieds = seen.at(cep).stream()
                    .filter(traffic ->
                            traffic.port() == Side.DEVICE && cep.devices().contains(traffic.source()))
                    .flatMap(traffic -> listed(traffic).stream())
                    .map(StreamPolicy::publisher)
                    .distinct()
                    .sorted()
                    .toList();
            return ieds.isEmpty() || !Collections.disjoint(ieds, cep.role().ieds())
                    ? Optional.empty()
                    : Optional.of(cep.name() + " is tied to the IED "
                            + PolicyText.some(cep.role().ieds())
                            + ", but its device sends the streams of " + PolicyText.some(ieds)
                            + "; if that is its IED, "
                            + ieds.stream()
                                    .flatMap(ied -> directory.byIed(ied, cep.lan()).stream())
                                    .map(holder -> "assign " + holder.name() + " another one, then ")
                                    .findFirst()
                                    .orElse("")
                            + "run: cep-authority assign " + cep.name() + " --ied "
                            + String.join(" --ied ", ieds));
        });
    }

    private String whyNoCepSends(Traffic traffic, Binding receiver, Lan lan) {
        Optional<Binding> owner = directory.byDevice(traffic.source(), lan);
        if (owner.isPresent()) {
            return misplaced(owner.get())
                    .orElse(owner.get().name() + " does not seal it: a rule there bypasses it, and " + receiver.name()
                            + " needs the same rule; or the device is not behind it");
        }
        return listed(traffic)
                .flatMap(stream -> directory.byIed(stream.publisher(), lan))
                .map(expected -> misplaced(expected)
                        .or(() -> wrongIed(expected))
                        .orElse("it comes from " + traffic.source() + ", which is not behind " + expected.name()
                                + "; for a test set, use cep allow at " + receiver.name()))
                .orElse(hasNoCep(traffic.source(), traffic, receiver));
    }

    private String whyNoCepReceives(Traffic traffic, Binding sender) {
        return seen.inFrontOf(traffic.destination(), sender).stream()
                .findFirst()
                .map(cep -> misplaced(cep).orElse(notBound(traffic.destination(), cep)))
                .orElse(hasNoCep(traffic.destination(), traffic, sender));
    }

    private Optional<String> misplaced(Binding cep) {
        return seen.misplacement(cep).map(Misplacement::words);
    }

    private static String hasNoCep(MacAddress host, Traffic traffic, Binding cep) {
        return host + " has no CEP; give it one, or add a bypass rule at " + cep.name()
                + (traffic.stream().isPresent() ? " (for a test set, use cep allow)" : "");
    }

    private static String notBound(MacAddress device, Binding cep) {
        return device + " is behind " + cep.name()
                + " but not bound to it; if it belongs there, run: cep-authority assign "
                + cep.name() + " --device "
                + Stream.concat(cep.devices().stream(), Stream.of(device))
                        .map(MacAddress::toString)
                        .collect(Collectors.joining(","));
    }

    /** Any of the CEP's choices may be the one that its subscribers take. */
    private boolean leavesReadable(Binding cep, @Nullable StreamPolicy stream) {
        Algorithms table = Algorithms.standard();
        List<String> choices = stream == null || stream.algorithm().isEmpty()
                ? cep.abilities().choices().frames()
                : List.of(stream.algorithm());
        return !choices.isEmpty()
                && choices.stream()
                        .allMatch(name -> table.frame(name)
                                .filter(FrameAlgorithm::leavesReadable)
                                .isPresent());
    }

    private static Optional<StreamName> name(Traffic traffic) {
        byte[] text = traffic.name().getBytes(StandardCharsets.UTF_8);
        return traffic.stream()
                .filter(_ -> text.length > 0 && text.length <= NameCursor.MAX_NAME)
                .map(address -> StreamName.of(address, Bytes.of(text)));
    }

    private StageRules rules(StreamPolicy stream, Binding at) {
        LanView view = view(at);
        return rules.computeIfAbsent(at.lan(), _ -> new IdentityHashMap<>())
                .computeIfAbsent(stream, _ -> StageRules.of(stream, view::stageOf, view::isRevoked));
    }

    private LanView view(Binding from) {
        return new LanView(directory, from.lan());
    }
}
