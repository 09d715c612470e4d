package org.cep.core.bypass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;

/**
 * Rules as tests that each lead to another, for the kernel path to walk. GOOSE and SV have starts of their own, which
 * leave out every rule that cannot match them.
 */
public final class DecisionGraph {
    /** The number of no node: no rule has matched. */
    public static final int END = 0;

    /** The frames that share a start. */
    public enum FrameClass {
        OTHER,
        GOOSE,
        SV
    }

    /** A node leads only to those with lower numbers. */
    public sealed interface Node {}

    /** Holds from {@code low} to below {@code high}. */
    public record Test(FieldReader reader, long low, long high, int yes, int no) implements Node {}

    /** The rule at this index matches. Once it has expired, the walk goes on at {@code otherwise}. */
    public record Take(int rule, int otherwise) implements Node {}

    private record Start(Side side, FrameClass frames) {}

    private final List<Node> nodes = new ArrayList<>();
    private final Map<Node, Integer> numbers = new HashMap<>();
    private final Map<Start, Integer> starts = new HashMap<>();

    public DecisionGraph(Rules rules) {
        List<Condition> conditions = rules.conditions();
        for (Side side : Side.values()) {
            for (FrameClass frames : FrameClass.values()) {
                int next = END;
                for (int rule = conditions.size() - 1; rule >= 0; rule--) {
                    Condition condition = given(frames, conditions.get(rule));
                    if (rules.list().get(rule).from().contains(side) && !isConstant(condition, false)) {
                        next = compile(condition, number(new Take(rule, next)), next);
                    }
                }
                starts.put(new Start(side, frames), next);
            }
        }
    }

    /** The first has the number 1. */
    public List<Node> nodes() {
        return nodes;
    }

    public int start(Side side, FrameClass frames) {
        return starts.getOrDefault(new Start(side, frames), END);
    }

    /** False only if the condition holds for no GOOSE or SV frame. */
    static boolean mayHoldForStreams(Condition condition) {
        return !isConstant(given(FrameClass.GOOSE, condition), false)
                || !isConstant(given(FrameClass.SV, condition), false);
    }

    private int compile(Condition condition, int yes, int no) {
        return switch (condition) {
            case Condition.Test(FieldReader reader, Values values) -> search(reader, values.runs(), yes, no);
            case Condition.Junction(boolean all, List<Condition> parts) -> {
                int next = all ? yes : no;
                for (Condition part : parts.reversed()) {
                    next = all ? compile(part, next, no) : compile(part, yes, next);
                }
                yield next;
            }
        };
    }

    private int search(FieldReader reader, List<Values.Run> runs, int yes, int no) {
        if (runs.size() <= 1) {
            return runs.isEmpty()
                    ? no
                    : number(new Test(
                            reader, runs.getFirst().low(), runs.getFirst().high(), yes, no));
        }
        int middle = runs.size() / 2;
        return number(new Test(
                reader,
                Frame.ABSENT,
                runs.get(middle).low(),
                search(reader, runs.subList(0, middle), yes, no),
                search(reader, runs.subList(middle, runs.size()), yes, no)));
    }

    private int number(Node node) {
        return numbers.computeIfAbsent(node, _ -> {
            nodes.add(node);
            return nodes.size();
        });
    }

    /** Without the tests whose result is the same for all these frames. An empty junction is a constant. */
    private static Condition given(FrameClass frames, Condition condition) {
        if (condition instanceof Condition.Junction(boolean all, List<Condition> parts)) {
            List<Condition> open = parts.stream()
                    .map(part -> given(frames, part))
                    .filter(part -> !isConstant(part, all))
                    .toList();
            return open.stream().anyMatch(part -> isConstant(part, !all))
                    ? constant(!all)
                    : new Condition.Junction(all, open);
        }
        Condition.Test test = (Condition.Test) condition;
        OptionalLong value = frames == FrameClass.OTHER ? OptionalLong.empty() : inEveryStream(frames, test.probe());
        return value.isPresent() ? constant(test.values().contains(value.getAsLong())) : test;
    }

    private static OptionalLong inEveryStream(FrameClass frames, FieldReader reader) {
        OptionalLong absent = OptionalLong.of(Frame.ABSENT);
        return switch (reader) {
            case FieldReader.OfBytes bytes ->
                bytes.anchor() == OffsetBase.IP_PAYLOAD || bytes.anchor() == OffsetBase.DATA
                        ? absent
                        : OptionalLong.empty();
            case FieldReader.OfField(Field field) ->
                switch (field) {
                    case ETHERTYPE -> OptionalLong.of(frames == FrameClass.GOOSE ? EtherType.GOOSE : EtherType.SV);
                    case IP_VERSION, IP_PROTOCOL, IP_FRAGMENT, IP_OPTIONS, SOURCE_PORT, DESTINATION_PORT, ICMP_TYPE ->
                        absent;
                    case VLAN_ID, VLAN_PRIORITY, APPID, SIMULATED, PDU_SIMULATED, NAME_LENGTH -> OptionalLong.empty();
                };
        };
    }

    private static Condition constant(boolean value) {
        return new Condition.Junction(value, List.of());
    }

    private static boolean isConstant(Condition condition, boolean value) {
        return condition.equals(constant(value));
    }
}
