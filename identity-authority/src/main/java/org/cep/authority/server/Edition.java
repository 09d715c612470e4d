package org.cep.authority.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/** One bus's signed directory, with the few before it from which CEPs may still need a delta. */
final class Edition {
    private static final int EARLIER = 4;

    private final Deque<SignedDirectory> earlier = new ArrayDeque<>();
    private final Map<Bytes, Delta> deltas = new HashMap<>();
    private SignedDirectory current;

    Edition(SignedDirectory first) {
        current = first;
    }

    SignedDirectory current() {
        return current;
    }

    void replace(SignedDirectory next) {
        earlier.addFirst(current);
        if (earlier.size() > EARLIER) {
            earlier.removeLast();
        }
        deltas.clear();
        current = next;
    }

    Binding binding(long unit) {
        Directory directory = current.directory();
        return directory
                .byUnit(unit)
                .orElseThrow(() ->
                        new Problem(directory.isRevoked(unit) ? "this CEP was revoked" : "this CEP is not enrolled"));
    }

    Delta deltaFrom(Bytes base) {
        return earlier.stream()
                .filter(old -> old.digest().equals(base))
                .findFirst()
                .map(old -> deltas.computeIfAbsent(base, _ -> Delta.between(old, current)))
                .orElseGet(() -> Delta.whole(current));
    }
}
