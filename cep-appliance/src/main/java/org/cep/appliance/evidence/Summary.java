package org.cep.appliance.evidence;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/** Findings, added up by verdict, signer and stream. */
final class Summary {
    /** For each verdict, so that forgeries cannot crowd out what is valid. */
    static final int MAX_ROWS = 1000;

    private record Kind(
            AttestedKey.@Nullable Sender signer,
            MacAddress source,
            MacAddress destination,
            String title,
            @Nullable Integer appId) {}

    /** Some findings of one kind. */
    record Row(Finding first, Finding last, long count) {}

    private final Map<Outcome, Map<Kind, Row>> rows = new EnumMap<>(Outcome.class);
    private final Map<Outcome, Long> totals = new EnumMap<>(Outcome.class);

    void add(Finding finding) {
        totals.merge(finding.outcome(), 1L, Long::sum);
        Contents contents = finding.contents();
        AttestedKey attestedKey = finding.attestedKey();
        Kind kind = new Kind(
                attestedKey == null ? null : attestedKey.sender(),
                contents.source(),
                contents.destination(),
                contents.title(),
                contents.appId());
        Map<Kind, Row> ofOutcome = rows.computeIfAbsent(finding.outcome(), _ -> new LinkedHashMap<>());
        if (ofOutcome.size() < MAX_ROWS || ofOutcome.containsKey(kind)) {
            ofOutcome.merge(kind, new Row(finding, finding, 1), (row, _) -> new Row(row.first, finding, row.count + 1));
        }
    }

    List<Row> rows() {
        return rows.values().stream()
                .flatMap(ofOutcome -> ofOutcome.values().stream())
                .toList();
    }

    long total(Outcome outcome) {
        return totals.getOrDefault(outcome, 0L);
    }

    /** The frames that are in the totals and in no row. */
    long unlisted() {
        return totals.values().stream().mapToLong(Long::longValue).sum()
                - rows().stream().mapToLong(Row::count).sum();
    }

    /** The CEPs whose signatures verified. */
    List<AttestedKey.Sender> signers() {
        return rows().stream()
                .map(row -> row.first.attestedKey())
                .filter(Objects::nonNull)
                .map(AttestedKey::sender)
                .distinct()
                .toList();
    }
}
