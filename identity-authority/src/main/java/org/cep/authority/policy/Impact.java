package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;

/** Works out who would stop getting frames after a change on one bus, and who does not get them anyway. */
final class Impact {
    private record Cut(String subscriber, String reason, boolean isNew) {}

    private final BusRoles before;
    private final BusRoles after;
    private final Map<Cut, List<String>> cuts = new LinkedHashMap<>();
    private final List<String> losses = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** The subscriptions of the {@code described} IEDs are known to be complete, even if they have none. */
    Impact(BusRoles before, BusRoles after, Set<String> described) {
        this.before = before;
        this.after = after;
        List<StreamPolicy> added = followStreams();
        cuts.forEach((cut, streams) -> (cut.isNew ? losses : warnings)
                .add(cut.subscriber + (cut.isNew ? " would lose " : " does not get ") + PolicyText.some(streams) + ": "
                        + cut.reason));
        Set<String> inPolicy = iedsOf(after.streams());
        after.roles().forEach((cep, role) -> {
            followRole(cep, role, inPolicy);
            if (!added.isEmpty() && role.ieds().stream().noneMatch(described::contains)) {
                List<String> closed = added.stream()
                        .filter(stream -> iedsOf(stream).noneMatch(role.ieds()::contains))
                        .map(StreamPolicy::name)
                        .toList();
                if (!closed.isEmpty()) {
                    losses.add("CEP " + cep + " would lose " + PolicyText.some(closed) + ": the file does not say what "
                            + PolicyText.some(role.ieds()) + " subscribes to; if its IED has another name, use assign");
                }
            }
        });
        followOtherTraffic();
    }

    static Set<String> iedsOf(List<StreamPolicy> streams) {
        return streams.stream().flatMap(Impact::iedsOf).collect(Collectors.toSet());
    }

    static Stream<String> iedsOf(StreamPolicy stream) {
        return Stream.concat(Stream.of(stream.publisher()), stream.subscribers().stream());
    }

    List<String> losses() {
        return losses;
    }

    List<String> warnings() {
        return warnings;
    }

    /** Returns the streams that enter the policy. */
    private List<StreamPolicy> followStreams() {
        EarlierStreams earlierStreams = new EarlierStreams(before.streams());
        Set<StreamPolicy> gone = new HashSet<>(before.streams());
        List<StreamPolicy> added = new ArrayList<>();
        for (StreamPolicy stream : PolicyText.byName(after.streams())) {
            Optional<StreamPolicy> earlier = earlierStreams.of(stream);
            earlier.ifPresentOrElse(gone::remove, () -> added.add(stream));
            // Outside the policy, a stream is treated by the CEPs' own stages and algorithms.
            StreamPolicy old = earlier.orElseGet(() -> new StreamPolicy(
                    stream.name(),
                    stream.address(),
                    "",
                    stream.publisher(),
                    stream.subscribers(),
                    Stage.ENFORCE,
                    false,
                    ""));
            Set<String> were = new HashSet<>(old.subscribers());
            for (String ied : stream.subscribers()) {
                boolean was = were.remove(ied);
                after.obstacle(stream, ied)
                        .ifPresent(reason -> cut(ied, stream, reason, was && mayHaveArrived(old, ied, reason)));
            }
            were.stream().sorted().forEach(ied -> cut(ied, stream, "it is no longer a subscriber", true));
            if (!old.publisher().equals(stream.publisher()) && after.hasCep(old.publisher())) {
                losses.add(old.publisher() + " could no longer publish " + stream.name());
            }
        }
        for (StreamPolicy stream : PolicyText.byName(gone)) {
            stream.subscribers()
                    .forEach(ied -> cut(
                            ied,
                            stream,
                            "no longer in the policy, so if still published, open to every CEP on the bus",
                            true));
        }
        return added;
    }

    /** Whether a subscriber with no CEP can read a stream may rest on the publisher's own settings, which are not known here. */
    private boolean mayHaveArrived(StreamPolicy old, String subscriber, String obstacleNow) {
        return before.obstacle(old, subscriber)
                .map(obstacle -> !before.hasCep(subscriber) && !obstacle.equals(obstacleNow))
                .orElse(true);
    }

    private void followRole(String cep, Role role, Set<String> inPolicy) {
        Role old = before.roles().get(cep);
        boolean stranger = !inPolicy.isEmpty() && role.ieds().stream().noneMatch(inPolicy::contains);
        if (stranger && !role.equals(old)) {
            String text = "CEP " + cep + " is tied to " + PolicyText.some(role.ieds())
                    + ", which no stream of the policy names, so under enforce it can neither publish nor receive one";
            (old != null && old.stage() != Stage.ENFORCE && role.stage() == Stage.ENFORCE ? losses : warnings)
                    .add(text);
        }
        if (old != null) {
            old.ieds().stream()
                    .filter(ied -> inPolicy.contains(ied) && !after.hasCep(ied))
                    .forEach(ied -> losses.add(ied + " would lose its streams if it is still behind CEP " + cep));
            if (role.lan() != old.lan() && role.lan() != Lan.BOTH) {
                losses.add("CEP " + cep + " would no longer deal with the CEPs on LAN "
                        + (role.lan() == Lan.A ? "B" : "A"));
            }
            old.devices().stream()
                    .filter(device -> !role.devices().contains(device))
                    .forEach(device -> losses.add("CEP " + cep + " would no longer speak for " + device));
        }
    }

    private void followOtherTraffic() {
        List<String> enforcing = after.cepsAt(Stage.ENFORCE);
        List<String> monitoring = after.cepsAt(Stage.MONITOR);
        if (enforcing.isEmpty() || monitoring.isEmpty()) {
            return;
        }
        List<String> sealedBefore = monitoring.stream()
                .filter(cep -> before.roles().containsKey(cep)
                        && !before.cepsAt(Stage.MONITOR).contains(cep))
                .toList();
        boolean isNew = !sealedBefore.isEmpty() || !before.cepsAt(Stage.ENFORCE).containsAll(enforcing);
        (isNew ? losses : warnings)
                .add("the enforcing CEPs (" + PolicyText.some(enforcing)
                        + ") drop traffic outside the policy, such as MMS, from those in monitor ("
                        + PolicyText.some(monitoring) + ")");
    }

    private void cut(String subscriber, StreamPolicy stream, String reason, boolean isNew) {
        cuts.computeIfAbsent(new Cut(subscriber, reason, isNew), _ -> new ArrayList<>())
                .add(stream.name());
    }
}
