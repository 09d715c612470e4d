package org.cep.core.directory;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the CEP of a device or of an IED. There is at most one on each LAN. */
final class BindingIndex<K> {
    private final Map<K, Binding> reachingA = new HashMap<>();
    private final Map<K, Binding> onlyOnB = new HashMap<>();

    /** Returns the CEP that has it on the same LAN already, if any. */
    Optional<Binding> put(K key, Binding binding) {
        Optional<Binding> other = find(key, binding.lan());
        (binding.lan() == Lan.B ? onlyOnB : reachingA).put(key, binding);
        return other;
    }

    /** One that is on this LAN; of two, that on LAN A. */
    Optional<Binding> find(K key, Lan lan) {
        return Stream.concat(Stream.ofNullable(reachingA.get(key)), Stream.ofNullable(onlyOnB.get(key)))
                .filter(binding -> binding.lan().meets(lan))
                .findFirst();
    }
}
