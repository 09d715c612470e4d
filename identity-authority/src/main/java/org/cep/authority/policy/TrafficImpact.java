package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.authority.registry.Proposal;
import org.cep.core.bypass.Side;
import org.cep.core.control.Misplacement;
import org.cep.core.control.Traffic;
import org.cep.core.control.TrafficReport;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;

/** Works out which of the traffic that the CEPs of one bus have really seen a change of stage would stop. */
public final class TrafficImpact {
    /** An idle GOOSE publisher may repeat itself as seldom as this. */
    private static final long HEARTBEAT_MILLIS = 60_000;

    /** The start and the end of a line, between which all of its traffic is named. */
    private record Line(String opening, String cause, boolean isNew) {}

    private final Proposal proposal;
    private final SeenTraffic seen;
    private final Forecast before;
    private final Forecast after;
    private final Map<Line, SortedSet<String>> lines = new LinkedHashMap<>();
    private final List<String> losses = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param reports by CEP id; those that did not answer are missing */
    public TrafficImpact(Proposal proposal, Map<Long, TrafficReport> reports) {
        this.proposal = proposal;
        seen = new SeenTraffic(proposal.before(), reports);
        before = new Forecast(proposal.before(), seen);
        after = new Forecast(proposal.after(), seen);
        for (Binding cep : proposal.before().bindings()) {
            seen.at(cep).forEach(traffic -> follow(traffic, cep));
        }
        lines.forEach((line, traffic) -> (line.isNew ? losses : warnings)
                .add(line.opening + " " + String.join(", ", traffic) + ": " + line.cause));
        Set<String> causes = lines.keySet().stream().map(Line::cause).collect(Collectors.toSet());
        for (Binding cep : proposal.after().bindings()) {
            seen.misplacement(cep)
                    .filter(found -> found.kind() != Misplacement.Kind.NOT_IN_CABLE || cep.stage() != Stage.MONITOR)
                    .map(Misplacement::words)
                    .or(() -> after.wrongIed(cep))
                    .filter(words -> !causes.contains(words))
                    .ifPresent(warnings::add);
        }
        if (stageSteps(proposal).anyMatch(step -> step > 0)) {
            noteWhatIsUnknown();
        }
    }

    /** Whether any CEP or stream would be in another stage. */
    public static boolean changesAStage(Proposal proposal) {
        return stageSteps(proposal).anyMatch(step -> step != 0);
    }

    /** What flows now and would stop, or cannot be told not to. */
    public List<String> losses() {
        return losses;
    }

    public List<String> warnings() {
        return warnings;
    }

    private static IntStream stageSteps(Proposal proposal) {
        if (proposal.before().bindings().isEmpty()) {
            return IntStream.empty();
        }
        EarlierStreams earlier = new EarlierStreams(proposal.before().streams());
        return IntStream.concat(
                proposal.after().bindings().stream()
                        .mapToInt(cep -> cep.stage()
                                .compareTo(proposal.before()
                                        .byCepId(cep.cepId())
                                        .orElse(cep)
                                        .stage())),
                proposal.after().streams().stream()
                        .mapToInt(stream -> stream.stage()
                                .compareTo(earlier.of(stream).orElse(stream).stage())));
    }

    private void follow(Traffic traffic, Binding cep) {
        boolean sending = traffic.port() == Side.DEVICE;
        String verb = sending ? "sending" : "delivering";
        Optional<String> obstacle = after.obstacle(traffic, cep.cepId());
        if (traffic.fate() == Traffic.Fate.DROPPED && obstacle.isPresent()) {
            note(cep.name() + " is already not " + verb, traffic, obstacle.get(), false);
        } else if (obstacle.isPresent()
                && before.obstacle(traffic, cep.cepId()).isEmpty()
                && !(sending && isLostAnyway(traffic, cep))) {
            note(cep.name() + " would stop " + verb, traffic, obstacle.get(), true);
        } else if (sending && after.wraps(traffic, cep.cepId()) && !before.wraps(traffic, cep.cepId())) {
            followReaders(traffic, cep);
        }
    }

    /** Its addressee's CEP does not deliver it, or it is in an envelope that goes through this CEP the wrong way. */
    private boolean isLostAnyway(Traffic traffic, Binding sender) {
        if (seen.is(sender, Misplacement.Kind.PORTS_SWAPPED)) {
            return traffic.etherType() == EtherType.ENVELOPE
                    || SeenTraffic.lansOf(sender).stream()
                            .allMatch(lan -> seen.sender(traffic, lan)
                                    .filter(cepId -> before.wraps(traffic, cepId))
                                    .isPresent());
        }
        List<Binding> receivers = seen.inFrontOf(traffic.destination(), sender);
        return !receivers.isEmpty()
                && receivers.stream()
                        .allMatch(cep -> before.notDelivered(traffic, cep).isPresent());
    }

    /** Those who read the frames straight from the bus, where no CEP sees what they get. */
    private void followReaders(Traffic traffic, Binding sender) {
        Directory directory = proposal.before();
        List<String> hosts = seen.bareHosts().stream().map(MacAddress::toString).toList();
        Stream<Binding> addressees = traffic.isMulticast()
                ? directory.bindings().stream()
                        .filter(cep -> seen.is(cep, Misplacement.Kind.NOT_IN_CABLE)
                                || seen.is(cep, Misplacement.Kind.PORTS_SWAPPED))
                : directory.byDevice(traffic.destination()).stream()
                        .flatMap(cep -> directory.withPartner(cep).stream())
                        .filter(cep ->
                                !seen.inFrontOf(traffic.destination(), cep).contains(cep));
        addressees
                .filter(cep -> !cep.equals(sender) && cep.lan().meets(sender.lan()))
                .forEach(cep -> seen.misplacement(cep)
                        .ifPresent(found -> note(
                                "the device of " + cep.name() + " could no longer read",
                                traffic,
                                found.words(),
                                true)));
        // A stream may have a listener that never speaks, but any other protocol takes two.
        if (traffic.isMulticast()
                && (traffic.stream().isPresent() || !seen.bareHosts().isEmpty())) {
            note(
                    "hosts with no CEP" + (hosts.isEmpty() ? "" : ", such as " + PolicyText.some(hosts) + ",")
                            + " could no longer read",
                    traffic,
                    sender.name() + " would send it only inside envelopes; if they need it, "
                            + (traffic.mayStayReadable()
                                    ? "choose an algorithm that leaves it readable"
                                    : "give them CEPs, or add a bypass rule there"),
                    true);
        }
    }

    private void note(String opening, Traffic traffic, String cause, boolean isNew) {
        lines.computeIfAbsent(new Line(opening, cause, isNew), _ -> new TreeSet<>())
                .add(describe(traffic));
    }

    private String describe(Traffic traffic) {
        if (traffic.stream().isPresent()) {
            return after.listed(traffic)
                    .map(StreamPolicy::name)
                    .orElse(traffic.name().isEmpty() ? "the stream to " + traffic.destination() : traffic.name());
        }
        if (traffic.port() == Side.DEVICE && traffic.isMulticast()) {
            return traffic.name();
        }
        boolean sending = traffic.port() == Side.DEVICE;
        return traffic.name()
                + (sending ? " to " : " from ")
                + (traffic.farHost().isEmpty()
                        ? sending ? traffic.destination() : traffic.source()
                        : traffic.farHost());
    }

    /** A CEP in monitor drops nothing, so what it has seen does not matter. */
    private void noteWhatIsUnknown() {
        List<String> silent = new ArrayList<>();
        List<String> full = new ArrayList<>();
        List<String> young = new ArrayList<>();
        for (Binding cep : proposal.after().bindings()) {
            TrafficReport report = seen.report(cep).orElse(null);
            if (cep.stage() == Stage.MONITOR) {
                continue;
            }
            if (report == null) {
                silent.add(cep.name());
            } else if (!report.complete()) {
                full.add(cep.name());
            } else if (report.runningMillis() < HEARTBEAT_MILLIS) {
                young.add(cep.name());
            }
        }
        if (!silent.isEmpty()) {
            losses.add(
                    "any traffic may stop at " + PolicyText.some(silent)
                            + ", which did not say what flows there; see that cep-authority serve runs, and run cep status there");
        }
        if (!full.isEmpty()) {
            losses.add("other traffic may stop at " + PolicyText.some(full)
                    + ", where more kinds of frame pass plain than a CEP records; add bypass rules first");
        }
        if (!young.isEmpty()) {
            warnings.add(PolicyText.some(young)
                    + " started less than a minute ago, and may not have seen a slow stream yet");
        }
    }
}
