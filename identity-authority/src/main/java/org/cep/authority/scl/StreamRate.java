package org.cep.authority.scl;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How much a stream sends when nothing happens.
 *
 * @param frameBytes an estimate from the names and the data set's members, with a VLAN tag and no checksum
 */
public record StreamRate(double framesPerSecond, long frameBytes) {
    /** An SCL file need not give the grid's frequency, so the higher one is assumed. */
    public static final int HERTZ = 60;

    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?");
    private static final int SV_HEADERS = 33;
    private static final int ASDU_FIELDS = 19;
    private static final int GOOSE_FIELDS = 72;

    /** Empty unless the file gives a MaxTime for GOOSE, or a smpRate for Sampled Values. */
    static Optional<StreamRate> of(Contents.Address address, Contents.Block block) {
        int name = block.reference().length();
        if (block.type() == StreamType.GOOSE) {
            // The data set's reference and the goID are taken to be as long as the gocbRef.
            return positive(address.maxTime())
                    .map(millis -> new StreamRate(1000 / millis, GOOSE_FIELDS + 3L * name + values(block, 5, 20)));
        }
        double perFrame = positive(block.sampling().perFrame()).orElse(1.0);
        return positive(block.sampling().rate())
                .map(rate -> switch (block.sampling().mode().toLowerCase(Locale.ROOT)) {
                    case "smppersec" -> rate;
                    case "secpersmp" -> 1 / rate;
                    default -> rate * HERTZ;
                })
                .map(samples -> new StreamRate(
                        samples / perFrame,
                        SV_HEADERS + Math.round(perFrame * (ASDU_FIELDS + name + values(block, 4, 8)))));
    }

    private static long values(Contents.Block block, int attributeBytes, int objectBytes) {
        return block.members().stream()
                .mapToLong(member -> member.path().contains(".") ? attributeBytes : objectBytes)
                .sum();
    }

    private static Optional<Double> positive(String text) {
        return Optional.of(text.strip())
                .filter(NUMBER.asMatchPredicate())
                .map(Double::valueOf)
                .filter(value -> value > 0);
    }
}
