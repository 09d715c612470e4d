package org.cep.simulation;

import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The one source of chance, for the scenario and for the product's keys and nonces alike. */
final class SeededRandom extends SecureRandom {
    private final transient SplittableRandom source;

    SeededRandom(long seed) {
        super(null, null);
        source = new SplittableRandom(seed);
    }

    @Override
    public void nextBytes(byte[] bytes) {
        source.nextBytes(bytes);
    }

    boolean oneIn(int odds) {
        return source.nextInt(odds) == 0;
    }

    int below(int bound) {
        return source.nextInt(bound);
    }

    long between(long low, long high) {
        return source.nextLong(low, high + 1);
    }

    /** Each order of magnitude is as likely as the next, since races hide at every scale. */
    long spread(long low, long high) {
        return (long) (low * StrictMath.pow((double) high / low, source.nextDouble()));
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    <T> Optional<T> any(List<T> choices) {
        return choices.isEmpty() ? Optional.empty() : Optional.of(pick(choices));
    }

    <T> List<T> some(List<T> choices) {
        return choices.stream().filter(_ -> oneIn(2)).toList();
    }
}
