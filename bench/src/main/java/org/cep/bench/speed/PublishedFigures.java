package org.cep.bench.speed;

import java.util.Map;
import java.util.Optional;
import org.cep.bench.report.Row;

/** One algorithm's figures in Tables 1 and 2 of the paper, with times in milliseconds and shares in per cent. */
record PublishedFigures(
        double mean,
        double median,
        double deviation,
        double min,
        double max,
        int perSecond,
        int within6,
        int within40) {
    static final String CREDIT = "Paper: Gstür, Ramadan and Hagenmeyer, \"Quantum-Resistant Crypto-Agile Inline"
            + " Authentication and Encryption Framework for IEC 61850 Digital Substations\", Tables 1 and 2. Those are"
            + " 1,000 UDP round trips through its prototype on OTHER HARDWARE, so they are context and not a comparison.";

    private static final Map<String, PublishedFigures> BY_ALGORITHM = Map.of(
            "none", new PublishedFigures(0.64, 0.63, 0.02, 0.61, 0.70, 1412, 100, 100),
            "HMAC-SHA256", new PublishedFigures(1.99, 2.01, 0.18, 1.69, 3.57, 486, 100, 100),
            "AES-256-GMAC", new PublishedFigures(2.14, 2.05, 0.26, 1.91, 3.51, 453, 100, 100),
            "ML-DSA-44", new PublishedFigures(6.03, 5.69, 0.82, 5.07, 9.23, 163, 63, 100),
            "ML-DSA-65", new PublishedFigures(8.25, 7.93, 1.22, 6.61, 14.08, 120, 0, 100),
            "ML-DSA-87", new PublishedFigures(12.37, 12.16, 0.92, 10.91, 16.98, 80, 0, 100),
            "AES-256-GCM", new PublishedFigures(2.48, 2.46, 0.12, 2.33, 3.69, 397, 100, 100),
            "AES-256-CCM", new PublishedFigures(2.61, 2.61, 0.29, 1.98, 3.98, 377, 100, 100),
            "ChaCha20-Poly1305", new PublishedFigures(2.27, 2.27, 0.11, 2.10, 3.21, 426, 100, 100));

    /** The paper measured no tunnel. */
    static Optional<PublishedFigures> on(MeasuredSetup entrant) {
        return entrant.equals(Baseline.OPENVPN.entrant())
                ? Optional.empty()
                : Optional.ofNullable(BY_ALGORITHM.get(entrant.algorithm()));
    }

    void addTimes(Row row) {
        row.figure("paperMeanMicros", "Paper: mean", mean * 1000, 0)
                .figure("paperMedianMicros", "median", median * 1000, 0)
                .figure("paperDeviationMicros", "deviation", deviation * 1000, 0)
                .figure("paperMinMicros", "min", min * 1000, 0)
                .figure("paperMaxMicros", "max", max * 1000, 0);
    }

    void addShares(Row row) {
        row.count("paperPerSecond", "Paper: packets/s", perSecond)
                .count("paperPercentWithin6ms", "% in 6 ms", within6)
                .count("paperPercentWithin40ms", "% in 40 ms", within40);
    }
}
