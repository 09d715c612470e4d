package org.cep.authority.station;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health.Flow;
import org.cep.core.directory.Stage;

/**
 * One stream on its way from its publisher to one subscriber.
 *
 * @param stage the earliest of the stream's and both CEPs'
 * @param algorithm empty if it is plain, or if nobody says
 * @param sent frames a second at the publisher's CEP, or -1 if that is not known; {@code received} likewise
 * @param note what is wrong and where to look, or why nothing is known
 */
public record Delivery(
        String stream,
        String publisher,
        String subscriber,
        HealthLevel grade,
        Stage stage,
        String algorithm,
        int sent,
        int received,
        String note) {
    private static final Set<String> MISPLACED =
            Set.of(Alarm.Kind.PORTS_SWAPPED.label(), Alarm.Kind.WRONG_DEVICE.label());

    /** An IED, with its CEP and what that reports of the stream. */
    record End(String ied, boolean revoked, Optional<CepHealth> cep, Optional<Flow> flow) {
        String trouble() {
            return cep.flatMap(health -> flow.map(health::troubleOf)).orElse("");
        }

        int rate() {
            return flow.map(Flow::framesPerSecond).orElse(-1);
        }

        boolean isUnheard() {
            return cep.filter(health -> !health.isHeard()).isPresent();
        }

        boolean hasSeenFrames() {
            return flow.filter(seen -> seen.quietMillis() >= 0).isPresent();
        }

        Stage limit(Stage stage) {
            return cep.map(health -> health.binding().stage().earlier(stage)).orElse(stage);
        }
    }

    private record Verdict(HealthLevel grade, String note) {}

    static Delivery of(String stream, Stage stage, End from, End to) {
        Verdict verdict = judge(from, to);
        String algorithm = Stream.of(to, from)
                .flatMap(end -> end.flow.stream())
                .map(Flow::algorithm)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
        return new Delivery(
                stream,
                from.ied,
                to.ied,
                verdict.grade,
                from.limit(to.limit(stage)),
                algorithm,
                from.rate(),
                to.rate(),
                verdict.note);
    }

    /** Follows the frame's path, so that the first fault on it is the one that is named. */
    private static Verdict judge(End from, End to) {
        if (from.revoked || to.revoked) {
            return new Verdict(HealthLevel.FAULT, "The CEP of " + (from.revoked ? from : to).ied + " is revoked.");
        }
        if (from.cep.isPresent() && from.cep.equals(to.cep)) {
            return new Verdict(HealthLevel.IDLE, "Both are behind one CEP, which does not see this delivery.");
        }
        if (!from.trouble().isEmpty()) {
            return new Verdict(HealthLevel.FAULT, "At the publisher's CEP: " + from.trouble() + ".");
        }
        if (!to.trouble().isEmpty()) {
            return new Verdict(HealthLevel.FAULT, "At the subscriber's CEP: " + to.trouble() + ". " + upstream(from));
        }
        if (to.isUnheard()) {
            return new Verdict(HealthLevel.UNKNOWN, "The subscriber's CEP does not report.");
        }
        if (to.cep.isEmpty()) {
            return new Verdict(HealthLevel.IDLE, "The subscriber has no CEP, so nothing checks what it gets.");
        }
        if (!to.hasSeenFrames()) {
            return new Verdict(HealthLevel.UNKNOWN, "The subscriber's CEP reports no frame yet. " + upstream(from));
        }
        return new Verdict(HealthLevel.OK, from.cep.isEmpty() ? upstream(from) : "");
    }

    private static String upstream(End from) {
        if (from.cep.isEmpty()) {
            return "The publisher has no CEP.";
        }
        if (from.isUnheard()) {
            return "The publisher's CEP does not report: look there first.";
        }
        Optional<String> misplaced = from.cep.get().lastReport().alarms().stream()
                .filter(alarm -> MISPLACED.contains(alarm.kind()))
                .map(alarm -> "At the publisher's CEP: " + alarm.detail() + ".")
                .findFirst();
        if (misplaced.isPresent()) {
            return misplaced.get();
        }
        return from.hasSeenFrames()
                ? "The publisher's CEP finds nothing wrong: look at the bus between them."
                : "The publisher's CEP has seen no frame: look at the publisher.";
    }
}
