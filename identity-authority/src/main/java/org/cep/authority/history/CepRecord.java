package org.cep.authority.history;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.cep.core.control.RulesReport;

/**
 * What is kept of a CEP's last report: enough for the auditor, and to take up its journal and counters where they were
 * left.
 *
 * @param keyAgeMillis the age of its oldest traffic key at that time, or -1
 * @param algorithms for each stream that it sends, the algorithm, or empty if the stream is plain
 */
public record CepRecord(
        String bus,
        String cep,
        Instant reported,
        String release,
        long keyAgeMillis,
        List<String> unprotected,
        Map<String, String> algorithms,
        RulesReport rules,
        Progress progress) {
    /** How much of one run's journal and counters is in the history. */
    public record Progress(long run, long ended, long samples, Map<String, Long> dropped, Map<String, Long> spared) {}
}
