package org.cep.core.rig;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.plan.Protection;

/** The protection section of one CEP's file. */
public final class Choices {
    private final Algorithms table;
    private final Set<String> accept = new HashSet<>();
    private List<String> algorithms = List.of("HMAC-SHA256");
    private List<String> kems = List.of("ML-KEM-512");
    private Optional<Psk> psk = Optional.empty();
    private List<SignatureScheme> identities;
    private Duration rekeyAfter = Duration.ofHours(1);
    private Duration maxDelay = Protection.DEFAULT_MAX_DELAY;
    private long rekeyAfterFrames = Long.MAX_VALUE;

    Choices(Algorithms table) {
        this.table = table;
        identities = table.signatures();
        accept.addAll(table.names());
        table.signatures().forEach(scheme -> accept.add(Protection.IDENTITY + scheme.name()));
    }

    public Choices algorithms(String... names) {
        algorithms = List.of(names);
        return this;
    }

    public Choices kems(String... names) {
        kems = List.of(names);
        return this;
    }

    public Choices identities(String... names) {
        identities =
                Stream.of(names).map(name -> table.identity(name).orElseThrow()).toList();
        return this;
    }

    /** A site key of which every byte has this value. */
    public Choices psk(int fill) {
        byte[] key = new byte[Psk.MIN_LENGTH];
        Arrays.fill(key, (byte) fill);
        psk = Optional.of(Psk.of(Secret.copyOf(key)));
        return this;
    }

    public Choices refuse(String name) {
        accept.remove(name);
        return this;
    }

    public Choices rekeyAfterSeconds(int seconds) {
        rekeyAfter = Duration.ofSeconds(seconds);
        return this;
    }

    public Choices rekeyAfterFrames(long frames) {
        rekeyAfterFrames = frames;
        return this;
    }

    public Choices maxDelaySeconds(int seconds) {
        maxDelay = Duration.ofSeconds(seconds);
        return this;
    }

    public Protection protection() {
        return new Protection(
                algorithms.stream().map(name -> table.frame(name).orElseThrow()).toList(),
                kems.stream().map(name -> table.kem(name).orElseThrow()).toList(),
                identities,
                Set.copyOf(accept),
                rekeyAfter,
                rekeyAfterFrames,
                maxDelay,
                psk);
    }
}
