package org.cep.core.bypass;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;

/**
 * A rule that may let plain GOOSE or SV in from the bus. The analysis never misses one: whatever a forger can choose
 * counts as chosen to fit.
 */
public record Exposure(Rule rule, List<String> protocols) {
    private enum Holds {
        NEVER,
        MAYBE,
        ALWAYS
    }

    /** What is fixed about a forged frame: its EtherType, and that or a tag's right behind the addresses. */
    private record Forgery(int etherType, int firstType) {}

    public static List<Exposure> of(Rules rules) {
        List<Forgery> undecided = new ArrayList<>();
        for (int type : new int[] {EtherType.GOOSE, EtherType.SV}) {
            IntStream.of(type, EtherType.VLAN, EtherType.SERVICE_VLAN, EtherType.HSR)
                    .forEach(first -> undecided.add(new Forgery(type, first)));
        }
        List<Exposure> found = new ArrayList<>();
        for (Rule rule : rules.list()) {
            if (!rule.from().contains(Side.BUS)) {
                continue;
            }
            Condition condition = MatchCompiler.of(rule.match());
            List<String> protocols = undecided.stream()
                    .filter(forgery -> judge(condition, forgery) != Holds.NEVER)
                    .map(forgery -> forgery.etherType() == EtherType.GOOSE ? "GOOSE" : "SV")
                    .distinct()
                    .toList();
            if (!protocols.isEmpty() && rule.action() == Action.BYPASS) {
                found.add(new Exposure(rule, protocols));
            }
            undecided.removeIf(forgery -> judge(condition, forgery) == Holds.ALWAYS);
        }
        return found;
    }

    private static Holds judge(Condition condition, Forgery forgery) {
        return switch (condition) {
            case Condition.Junction(boolean all, List<Condition> parts) -> {
                Stream<Holds> verdicts = parts.stream().map(part -> judge(part, forgery));
                yield all
                        ? verdicts.min(Comparator.naturalOrder()).orElse(Holds.ALWAYS)
                        : verdicts.max(Comparator.naturalOrder()).orElse(Holds.NEVER);
            }
            case Condition.Test(FieldReader probe, Values values) -> {
                OptionalLong known = known(probe, forgery);
                yield known.isEmpty() ? Holds.MAYBE : values.contains(known.getAsLong()) ? Holds.ALWAYS : Holds.NEVER;
            }
        };
    }

    private static OptionalLong known(FieldReader probe, Forgery forgery) {
        OptionalLong absent = OptionalLong.of(Frame.ABSENT);
        return switch (probe) {
            case FieldReader.OfField(Field field) ->
                switch (field) {
                    case ETHERTYPE -> OptionalLong.of(forgery.etherType());
                    case VLAN_ID, VLAN_PRIORITY ->
                        EtherType.isVlan(forgery.firstType()) ? OptionalLong.empty() : absent;
                    case APPID, SIMULATED, PDU_SIMULATED, NAME_LENGTH -> OptionalLong.empty();
                    case IP_VERSION, IP_PROTOCOL, IP_FRAGMENT, IP_OPTIONS, SOURCE_PORT, DESTINATION_PORT, ICMP_TYPE ->
                        absent;
                };
            case FieldReader.OfBytes(OffsetBase anchor, int offset, int size, long mask) ->
                switch (anchor) {
                    case IP_PAYLOAD, DATA -> absent;
                    case PAYLOAD, NAME -> OptionalLong.empty();
                    case FRAME ->
                        offset == Frame.ADDRESSES && size == 2
                                ? OptionalLong.of(forgery.firstType() & mask)
                                : OptionalLong.empty();
                };
        };
    }
}
