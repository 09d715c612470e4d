package org.cep.simulation;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.Secret;

/** What the oracle knows of one traffic key. */
final class TrafficKey {
    final int number;
    final Secret secret;
    final FrameAlgorithm algorithm;
    final Cep owner;
    final long made;

    /** Each process that was granted it, and when first. */
    final Map<Cep, Long> holders = new LinkedHashMap<>();

    final BitSet nonces = new BitSet();
    int id;
    long lastCounter = -1;

    TrafficKey(int number, Secret secret, FrameAlgorithm algorithm, Cep owner, long made) {
        this.number = number;
        this.secret = secret;
        this.algorithm = algorithm;
        this.owner = owner;
        this.made = made;
    }

    boolean wasHeld(Cep holder, long time) {
        return holders.getOrDefault(holder, Clock.NEVER) < time;
    }

    @Override
    public String toString() {
        return algorithm + " key #" + number;
    }
}
