package org.cep.appliance.survey;

import java.util.List;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.FrameDescription;
import org.cep.core.bypass.MatchExplanation;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.bypass.Side;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Text;
import org.cep.host.capture.CapturedFrame;
import org.jspecify.annotations.Nullable;

/** Says what a CEP with these rules would do with each frame from one side, and why. */
public final class Explainer {
    /**
     * The fate of one frame.
     *
     * @param rule the one that takes it, if any does
     * @param action bypass, protect, drop or open
     * @param because the tests that held, with the frame's values
     */
    public record Explanation(
            long number,
            @Nullable MacAddress source,
            @Nullable MacAddress destination,
            String protocol,
            @Nullable String rule,
            String action,
            String outcome,
            List<String> because) {}

    private final Rules rules;
    private final Side side;
    private final Classifier classifier = new Classifier();
    private final MatchExplanation evidence = new MatchExplanation();
    private final Envelope envelope = new Envelope();

    private record Fate(String action, String outcome) {}

    public Explainer(Rules rules, Side side) {
        this.rules = rules;
        this.side = side;
    }

    public Explanation explain(CapturedFrame captured) {
        int length = captured.bytes().length;
        if (length < Frame.HEADER || length > Frame.MAX_LENGTH) {
            String outcome = length < Frame.HEADER ? "dropped as malformed" : "dropped as oversized";
            return new Explanation(
                    captured.number(), null, null, "-", null, "drop", outcome, List.of("it has " + length + " bytes"));
        }
        Frame frame = new Frame().wrap(captured.bytes(), length);
        boolean sealed = side == Side.BUS && envelope.wrap(frame);
        boolean macControl = frame.etherType() == EtherType.MAC_CONTROL;
        int index = macControl || (sealed && !envelope.readable())
                ? Classifier.NO_RULE
                : classifier.first(rules, side, frame);
        Rule rule = index == Classifier.NO_RULE ? null : rules.list().get(index);
        Action action = rule == null ? Action.PROTECT : rule.action();
        Fate fate = macControl
                ? new Fate("drop", "dropped as mac-control, whatever the rules")
                : sealed ? sealed(action) : plain(action);
        return new Explanation(
                captured.number(),
                new MacAddress(frame.source()),
                captured.destinationGuessed() ? null : new MacAddress(frame.destination()),
                FrameDescription.protocol(frame)
                        + FrameDescription.streamName(frame)
                                .map(name -> " " + Text.quote(name))
                                .orElse(""),
                rule == null ? null : rule.name(),
                fate.action(),
                fate.outcome(),
                rule == null ? List.of() : evidence.of(rule.match(), frame));
    }

    private Fate sealed(Action action) {
        if (envelope.isOfOtherVersion()) {
            return new Fate(
                    "drop", "an envelope of wire version " + envelope.version() + ": this release cannot open it");
        }
        if (!envelope.wellFormed()) {
            return new Fate("drop", "a malformed envelope: dropped");
        }
        if (!envelope.readable()) {
            return new Fate("open", "a wrapped envelope: opened first, and the rules then see the frame inside");
        }
        return action == Action.DROP
                ? new Fate("drop", "a readable envelope: dropped even if it verifies")
                : new Fate("open", "a readable envelope: delivered only if it verifies");
    }

    private Fate plain(Action action) {
        String passed = side == Side.BUS ? "delivered as it is" : "sent as it is";
        return switch (action) {
            case BYPASS, BYPASS_AS_SIMULATED -> new Fate("bypass", passed);

            case DROP -> new Fate("drop", "dropped");
            case PROTECT ->
                new Fate(
                        "protect",
                        side == Side.BUS ? "dropped as unprotected, once enforcing" : "sealed, once enforcing");
        };
    }
}
