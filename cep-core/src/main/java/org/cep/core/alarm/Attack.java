package org.cep.core.alarm;

import java.util.List;

/**
 * The refused frames that have claimed to be one protected stream. Times are by the CEP's clock.
 *
 * @param sources the addresses that they claimed, the latest first
 * @param reasons the labels of the reasons for refusing them
 * @param delivered how many of the frames got in all the same, because the stage is not enforce
 */
public record Attack(
        List<String> sources, List<String> reasons, long frames, long delivered, long firstNanos, long lastNanos) {
    public static final int MAX_LISTED = 8;

    public Attack {
        sources = sources.stream().limit(MAX_LISTED).toList();
        reasons = reasons.stream().limit(MAX_LISTED).toList();
    }
}
