package org.cep.core.keys;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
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

    /** Gives peers the slots that they had from an earlier process, since its keys have those. */
    public void adopt(Map<Long, Integer> earlierSlots) {
        earlierSlots.forEach((cepId, slot) -> {
            byCepId.put(cepId, new Subscriber(cepId, slot));
            nextSlot = Math.max(nextSlot, slot + 1) % SubscriberTag.SLOTS;
        });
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
        Set<Integer> holds = new HashSet<>();
        for (int id : ids) {
            holds.add(TrafficKey.baseId(id));
        }
        subscriber.holds = holds;
        boolean lost = false;
        for (OwnKey key : subscriber.entitled) {
            lost |= key.adopted && !holds.contains(key.baseId()) && key.lostBy.add(cepId);
        }
        subscriber.entitled.removeIf(key -> key.lostBy.contains(cepId));
        subscriber.forgetOthers();
        return lost || !subscriber.holds.equals(before);
    }

    /** A peer has restarted, and has yet to say what it kept. Returns whether that is news. */
    public boolean forgetHeld(long cepId) {
        Subscriber subscriber = get(cepId);
        boolean news = !subscriber.holds.isEmpty();
        subscriber.holds = new HashSet<>();
        return news;
    }

    public boolean lacksAKey(long cepId) {
        Subscriber subscriber = get(cepId);
        return subscriber.holds.size() < subscriber.entitled.size();
    }

    /** The keys that this peer may see frames under, and was given. */
    public List<Integer> idsInUse(long cepId) {
        List<Integer> ids = new ArrayList<>();
        for (OwnKey key : get(cepId).entitled) {
            if (key.grantedTo.contains(cepId)) {
                ids.add(key.sealing().id());
            }
        }
        return ids;
    }

    /**
     * The keys that a peer lacks, for an offer that came at this counter and stamp. A key that had encrypted anything by
     * then first moves to its next generation; where that must wait a moment, there is no grant yet. The floor is read
     * after the offer came, so it exceeds whatever the peer delivered before a restart.
     */
    public Optional<GrantPayload> grant(long cepId, long offerCounter, long offerStamp, long nowNanos) {
        Subscriber subscriber = get(cepId);
        List<OwnKey> keys = subscriber.entitled.stream()
                .filter(key -> !key.adopted && !subscriber.holds(key))
                .toList();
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
        List<SealingKey.Subscriber> addresses = new ArrayList<>();
        frames.audience().cepIds().forEach(cepId -> addresses.add(get(cepId).address));
        return addresses;
    }

    List<Long> lacking(Plan.Sending frames, @Nullable OwnKey key) {
        return those(frames, subscriber -> key == null || !subscriber.holds(key));
    }

    /** Those who can open these frames now, or may be able to, and could not under the next key. */
    List<Long> cutOffBy(Plan.Sending frames, OwnKey present, OwnKey next) {
        return present.equals(next)
                ? List.of()
                : those(
                        frames,
                        subscriber -> present.grantedTo.contains(subscriber.address.cepId())
                                && !present.lostBy.contains(subscriber.address.cepId())
                                && !subscriber.holds(next)
                                && (subscriber.accepts(present.algorithm()) || subscriber.accepts(next.algorithm())));
    }

    /** Whether a subscriber that cannot open these frames now could under the next key. */
    boolean wouldServeMore(Plan.Sending frames, OwnKey present, OwnKey next) {
        return !those(frames, subscriber -> !subscriber.holds(present) && subscriber.holds(next))
                .isEmpty();
    }

    /** A subscriber erases what it is no longer meant to have, and would need it granted again. */
    void entitle(Collection<OwnKey> keys, Map<OwnKey, Set<Long>> entitled, Set<Long> unserved) {
        byCepId.values().forEach(subscriber -> subscriber.entitled.clear());
        for (OwnKey key : keys) {
            for (Long cepId : entitled.getOrDefault(key, Set.of())) {
                Subscriber subscriber = get(cepId);
                if (subscriber.accepts(key.algorithm())
                        && !key.lostBy.contains(cepId)
                        && (!key.adopted || key.grantedTo.contains(cepId))) {
                    subscriber.entitled.add(key);
                }
            }
        }
        byCepId.forEach((cepId, subscriber) -> {
            subscriber.forgetOthers();
            subscriber.served = !unserved.contains(cepId);
        });
    }

    private List<Long> those(Plan.Sending frames, Predicate<Subscriber> test) {
        List<Long> cepIds = new ArrayList<>();
        for (Long cepId : frames.audience().cepIds()) {
            if (test.test(get(cepId))) {
                cepIds.add(cepId);
            }
        }
        return cepIds;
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
