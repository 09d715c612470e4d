package org.cep.authority.history;

import java.time.Instant;

/**
 * Which part of the history is wanted. An empty text matches everything.
 *
 * @param from with {@code until}: whatever stood at any moment between them
 * @param text looked for in an alarm's CEP, kind, subject and detail, whatever its case in ASCII
 */
public record HistoryQuery(Instant from, Instant until, String bus, String cep, String kind, String text) {
    public static final HistoryQuery ALL =
            new HistoryQuery(Instant.EPOCH, Instant.parse("9999-12-31T00:00:00Z"), "", "", "", "");

    public HistoryQuery between(Instant newFrom, Instant newUntil) {
        return new HistoryQuery(newFrom, newUntil, bus, cep, kind, text);
    }

    /** The authority's own alarms belong to every bus. */
    public HistoryQuery at(String newBus, String newCep) {
        return new HistoryQuery(from, until, newBus, newCep, kind, text);
    }

    public HistoryQuery about(String newKind, String newText) {
        return new HistoryQuery(from, until, bus, cep, newKind, newText);
    }
}
