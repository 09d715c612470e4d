package org.cep.authority.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.cep.core.control.Message;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/**
 * One bus's signed directory, and which entries changed on the way to it. An update is encoded once, however many CEPs
 * ask for it.
 */
final class PublishedDirectory {
    /** A CEP that is further behind than this gets the whole directory. */
    private static final int MAX_STEPS = 256;

    /** The entries in which the directory with this digest differs from the next. */
    private record Step(Bytes digest, List<String> keys) {}

    private final Deque<Step> steps = new ArrayDeque<>();
    private final Map<Bytes, byte[]> updates = new HashMap<>();
    private SignedDirectory current;

    PublishedDirectory(SignedDirectory first) {
        current = first;
    }

    SignedDirectory current() {
        return current;
    }

    void replace(SignedDirectory next) {
        steps.addFirst(new Step(current.digest(), Delta.changedKeys(current.directory(), next.directory())));
        while (steps.size() > MAX_STEPS
                || steps.stream().mapToInt(step -> step.keys.size()).sum() > Directory.MAX_ENTRIES) {
            steps.removeLast();
        }
        updates.clear();
        current = next;
    }

    Binding binding(long cepId) {
        Directory directory = current.directory();
        return directory
                .byCepId(cepId)
                .orElseThrow(() ->
                        new Problem(directory.isRevoked(cepId) ? "this CEP was revoked" : "this CEP is not enrolled"));
    }

    /** The Update message for one who holds the directory with this digest. Nobody may change the array. */
    byte[] updateFrom(Bytes digest) {
        Bytes base = steps.stream().anyMatch(step -> step.digest.equals(digest)) ? digest : Bytes.EMPTY;
        if (updates.containsKey(base)) {
            return updates.get(base);
        }
        if (updates.values().stream().mapToLong(update -> update.length).sum() > Directory.MAX_BYTES) {
            updates.clear();
        }
        return updates.computeIfAbsent(base, _ -> new Message.Update(deltaFrom(base)).encode());
    }

    private Delta deltaFrom(Bytes base) {
        Set<String> keys = new TreeSet<>();
        for (Step step : steps) {
            keys.addAll(step.keys);
            if (step.digest.equals(base)) {
                return Delta.of(base, keys, current);
            }
        }
        return Delta.whole(current);
    }
}
