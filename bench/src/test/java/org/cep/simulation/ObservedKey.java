package org.cep.simulation;

import static org.cep.simulation.Clock.NEVER;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;
import org.jspecify.annotations.Nullable;

/** What the oracle knows of one generation of a traffic key. */
final class ObservedKey {
    /** One cipher that a process made from it. */
    static final class Copy {
        final ObservedKey key;
        final CepProcess holder;
        final long made;
        long erased = NEVER;

        Copy(ObservedKey key, CepProcess holder, long made) {
            this.key = key;
            this.holder = holder;
            this.made = made;
        }
    }

    final int number;
    final Secret secret;
    final FrameAlgorithm algorithm;
    final CepProcess publisher;

    /** The generation from which this one can be derived. */
    final @Nullable ObservedKey previous;

    final int generation;

    /** When its first generation was made. */
    final long made;

    final List<Copy> copies = new ArrayList<>();
    final BitSet nonces = new BitSet();
    int framesSealed;

    /** When its publisher erased it. */
    long retired = NEVER;

    ObservedKey(
            int number,
            Secret secret,
            FrameAlgorithm algorithm,
            @Nullable ObservedKey previous,
            CepProcess first,
            long now) {
        this.number = previous == null ? number : previous.number;
        this.secret = secret;
        this.algorithm = algorithm;
        this.previous = previous;
        publisher = previous == null ? first : previous.publisher;
        generation = previous == null ? 0 : previous.generation + 1;
        made = previous == null ? now : previous.made;
    }

    boolean wasHeld(CepProcess holder, long time) {
        return copies.stream().anyMatch(copy -> copy.holder.equals(holder) && copy.made < time && time < copy.erased);
    }

    /** The processes other than its publisher that have had it, or could derive it from what they have had. */
    List<CepProcess> readers() {
        return Stream.iterate(this, key -> key != null, key -> key.previous)
                .flatMap(key -> key.copies.stream())
                .map(copy -> copy.holder)
                .filter(holder -> !holder.equals(publisher))
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return algorithm + " key #" + number + "." + generation;
    }
}
