package org.cep.authority.report;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.cep.authority.history.Times;
import org.cep.core.directory.Identity;

/** An identity key is as old as the first entry of the audit log that has the start of its fingerprint. */
final class KeyAges {
    private static final int DIGITS = 16;
    private static final Pattern FINGERPRINT = Pattern.compile("\\b[0-9a-f]{" + DIGITS + "}");

    private final Instant now;
    private final Map<String, Instant> firstMentioned = new HashMap<>();

    KeyAges(Instant now) {
        this.now = now;
    }

    /** For each entry, the oldest first. */
    void mentioned(String text, Instant time) {
        FINGERPRINT.matcher(text).results().forEach(found -> firstMentioned.putIfAbsent(found.group(), time));
    }

    String of(Identity key) {
        return Optional.ofNullable(
                        firstMentioned.get(key.fingerprint().toString().substring(0, DIGITS)))
                .map(time -> Times.format(Duration.between(time, now)))
                .orElse("unknown");
    }
}
