package org.cep.core.keys;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.plan.Plan;
import org.jspecify.annotations.Nullable;

/** Which of our keys each peer should hold, which it says that it does, and the grants that close the gap. */
public final class Subscribers {
    private final FrameSequence sequence;
    private final Consumer<TrafficKey> retire;
    private final Map<Long, Subscriber> byCepId = new HashMap<>();
    private final Set<Integer> slots = new HashSet<>();
    private int nextSlot;

    public Subscribers(FrameSequence sequence, Consumer<TrafficKey> retire) {
        this.sequence = sequence;
        this.retire = retire;
    }

    /** A peer keeps its slot for as long as it is one. */
    public void follow(Plan plan) {
        Set<Long> peers = plan.multicast().audience().cepIds();
        byCepId.keySet().retainAll(peers);
        slots.clear();
        byCepId.values().forEach(subscriber -> slots.add(subscriber.address.slot()));
        peers.forEach(cepId -> byCepId.computeIfAbsent(cepId, _ -> new Subscriber(cepId, freeSlot())));
    }

    public boolean accepts(long cepId, FrameAlgorithm algorithm) {
        Subscriber subscriber = byCepId.get(cepId);
        return subscriber == null || subscriber.accepts(algorithm);
    }

    /** Notes what a peer's offer accepts. Returns whether that is news, which may change the plan. */
    public boolean noteAccepted(long cepId, List<String> names, List<FrameAlgorithm> table) {
        Subscriber subscriber = get(cepId);
        boolean news = table.stream().anyMatch(row -> subscriber.accepts(row) != names.contains(row.name()));
        subscriber.accepted = Set.copyOf(names);
        return news;
    }

    /** Notes which keys a peer says that it holds. Returns whether that is news, which may change the table. */
    public boolean noteHeld(long cepId, Collection<Integer> ids) {
        Subscriber subscriber = get(cepId);
        Set<Integer> before = subscriber.holds;
        Set<Integer> said = ids.stream().map(TrafficKey::baseId).collect(Collectors.toSet());
        subscriber.holds = subscriber.entitled.stream()
                .filter(key -> key.grantedTo.contains(cepId) && said.contains(key.baseId()))
                .map(OwnKey::baseId)
                .collect(Collectors.toSet());
        return !subscriber.holds.equals(before);
    }

    public boolean lacksAKey(long cepId) {
        return missing(get(cepId)).findAny().isPresent();
    }

    /** The keys that this peer may see frames under, and was given. */
    public List<Integer> idsInUse(long cepId) {
        return get(cepId).entitled.stream()
                .filter(key -> key.grantedTo.contains(cepId))
                .map(key -> key.sealing().id())
                .toList();
    }

    /**
     * The keys that a peer lacks, for an offer that came at this counter and stamp. A key that had encrypted anything by
     * then first moves to its next generation; where that must wait a moment, there is no grant yet. The floor is read
     * after the offer came, so it exceeds whatever the peer delivered before a restart.
     */
    public Optional<GrantPayload> grant(long cepId, long offerCounter, long offerStamp, long nowNanos) {
        Subscriber subscriber = get(cepId);
        List<OwnKey> keys = missing(subscriber).toList();
        keys.stream()
                .filter(key -> key.revealsBefore(offerCounter))
                .forEach(key -> key.leaveGeneration(nowNanos).ifPresent(retire));
        if (keys.stream().anyMatch(key -> key.revealsBefore(offerCounter))) {
            return Optional.empty();
        }
        List<GrantPayload.Key> granted =
                keys.stream().map(key -> key.grantTo(subscriber.address)).toList();
        return Optional.of(
                new GrantPayload(granted, idsInUse(cepId), sequence.next(), sequence.stamp(nowNanos), offerStamp));
    }

    /** Whether this peer can open all that is sealed for it now. */
    public boolean isServed(long cepId) {
        return get(cepId).served;
    }

    List<SealingKey.Subscriber> addresses(Plan.Sending frames) {
        return of(frames).map(subscriber -> subscriber.address).toList();
    }

    List<Long> lacking(Plan.Sending frames, @Nullable OwnKey key) {
        return cepIds(of(frames).filter(subscriber -> key == null || !subscriber.holds(key)));
    }

    /** Those who can open these frames now, or may be able to, and could not under the next key. */
    List<Long> cutOffBy(Plan.Sending frames, OwnKey present, OwnKey next) {
        return cepIds(of(frames)
                .filter(subscriber -> present.grantedTo.contains(subscriber.address.cepId())
                        && !subscriber.holds(next)
                        && (subscriber.accepts(present.algorithm()) || subscriber.accepts(next.algorithm()))));
    }

    /** A subscriber erases what it is no longer meant to have, and would need it granted again. */
    void entitle(Collection<OwnKey> keys, Map<OwnKey, Set<Long>> entitled, Set<Long> unserved) {
        byCepId.values().forEach(subscriber -> subscriber.entitled.clear());
        keys.forEach(key -> entitled.getOrDefault(key, Set.of()).stream()
                .map(this::get)
                .filter(subscriber -> subscriber.accepts(key.algorithm()))
                .forEach(subscriber -> subscriber.entitled.add(key)));
        byCepId.forEach((cepId, subscriber) -> {
            noteHeld(cepId, subscriber.holds);
            subscriber.served = !unserved.contains(cepId);
        });
    }

    private static Stream<OwnKey> missing(Subscriber subscriber) {
        return subscriber.entitled.stream().filter(key -> !subscriber.holds(key));
    }

    private static List<Long> cepIds(Stream<Subscriber> subscribers) {
        return subscribers.map(subscriber -> subscriber.address.cepId()).toList();
    }

    private Stream<Subscriber> of(Plan.Sending frames) {
        return frames.audience().cepIds().stream().map(this::get);
    }

    private Subscriber get(long cepId) {
        return requireNonNull(byCepId.get(cepId));
    }

    /** Slots go round, so that a CEP which was revoked does not take its successor's tags for forgeries of its own. */
    private int freeSlot() {
        int slot;
        do {
            slot = nextSlot;
            nextSlot = (nextSlot + 1) % SubscriberTag.SLOTS;
        } while (slots.size() < SubscriberTag.SLOTS && !slots.add(slot));
        return slot;
    }
}
