package org.cep.appliance.kernel;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.cep.core.bypass.DecisionGraph;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.FieldReader;
import org.cep.core.bypass.OffsetBase;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;

/** The rules as nodes for the kernel path, with a cell in which it counts each rule's hits. */
record RuleRows(DecisionGraph graph, Map<RowKey, ByteBuffer> rows, Map<String, Integer> hitCells) {
    private static final byte TEST_FIELD = 0;
    private static final byte TEST_BYTES = 1;
    private static final byte TAKE = 2;

    static final RuleRows NONE = new RuleRows(new DecisionGraph(Rules.NONE), Map.of(), Map.of());

    /**
     * The rows of other rules. One that keeps its name keeps its cell.
     *
     * @param endNanos by name, when each rule that has a deadline stops matching
     */
    RuleRows next(Rules rules, Map<String, Long> endNanos, Cells cells) {
        Map<String, Integer> nextCells = new HashMap<>();
        for (Rule rule : rules.list()) {
            Integer cell = hitCells.get(rule.name());
            nextCells.put(rule.name(), cell == null ? cells.take() : cell);
        }
        DecisionGraph nextGraph = new DecisionGraph(rules);
        Map<RowKey, ByteBuffer> nextRows = new HashMap<>();
        for (DecisionGraph.Node node : nextGraph.nodes()) {
            ByteBuffer row = switch (node) {
                case DecisionGraph.Test test -> test(test);
                case DecisionGraph.Take take -> {
                    Rule rule = rules.list().get(take.rule());
                    yield RowKey.row()
                            .putLong(8, endNanos.getOrDefault(rule.name(), Long.MAX_VALUE))
                            .putInt(28, take.otherwise())
                            .putInt(32, nextCells.getOrDefault(rule.name(), Cells.NONE))
                            .put(38, TAKE)
                            .put(39, (byte) Layout.code(rule.action()));
                }
            };
            nextRows.put(new RowKey(RowKey.Kind.RULE_NODE, 0, nextRows.size() + 1, 0), row);
        }
        return new RuleRows(nextGraph, nextRows, nextCells);
    }

    private static ByteBuffer test(DecisionGraph.Test test) {
        ByteBuffer row = RowKey.row()
                .putLong(0, test.low())
                .putLong(8, test.high())
                .putInt(24, test.yes())
                .putInt(28, test.no());
        return switch (test.reader()) {
            case FieldReader.OfField(Field field) -> row.put(38, TEST_FIELD).put(39, (byte) Layout.code(field));
            case FieldReader.OfBytes(OffsetBase base, int offset, int size, long mask) ->
                row.putLong(16, mask)
                        .putShort(36, (short) offset)
                        .put(38, TEST_BYTES)
                        .put(39, (byte) Layout.code(base))
                        .put(40, (byte) size);
        };
    }
}
