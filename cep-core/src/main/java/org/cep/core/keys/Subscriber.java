package org.cep.core.keys;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.SealingKey;
import org.jspecify.annotations.Nullable;

/** A peer as one to whom we grant keys: what it accepts, and what it last said that it holds. */
final class Subscriber {
    final SealingKey.Subscriber address;

    /** The keys that it should hold, older first. */
    final List<OwnKey> entitled = new ArrayList<>();

    /** Base ids, all of keys that it is entitled to and was given. */
    Set<Integer> holds = new HashSet<>();

    /** Until an offer has come, it is taken to accept anything. */
    @Nullable
    Set<String> accepted;

    /** Whether it holds the key of everything that is sealed for it. */
    boolean served;

    Subscriber(long cepId, int slot) {
        address = new SealingKey.Subscriber(cepId, slot);
    }

    boolean accepts(FrameAlgorithm algorithm) {
        return accepted == null || accepted.contains(algorithm.name());
    }

    /** Takes it to hold no key but those that it is entitled to and was given. */
    void forgetOthers() {
        Set<Integer> said = holds;
        holds = new HashSet<>();
        for (OwnKey key : entitled) {
            if (said.contains(key.baseId()) && key.grantedTo.contains(address.cepId())) {
                holds.add(key.baseId());
            }
        }
    }

    boolean holds(OwnKey key) {
        return holds.contains(key.baseId());
    }
}
