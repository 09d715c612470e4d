package org.cep.core.keys;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.core.control.Timing;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.PublisherRun;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.plan.Scope;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.jspecify.annotations.Nullable;

/** The keys that one peer has granted to this CEP. */
public final class HeldKeys {
    /** How many generations of an encrypting key are kept ready, so that following its publisher takes no message. */
    private static final int GENERATIONS_AHEAD = 3;

    /** Opens a granted key, or throws a {@code Problem}. */
    public interface Opening {
        OpeningKey open(GrantPayload.Key key, PublisherRun run);
    }

    /** One key through its generations. */
    private static final class Held {
        final Scope scope;
        final long grantedNanos;

        /** The generation in use, and then those that are ready. */
        final List<OpeningKey> generations = new ArrayList<>();

        Held(OpeningKey key, Scope scope, long grantedNanos) {
            this.scope = scope;
            this.grantedNanos = grantedNanos;
            generations.add(key);
        }
    }

    private final long cepId;
    private final FrameSequence ownClock;
    private final Consumer<TrafficKey> retire;
    private final Map<Integer, Held> byBaseId = new LinkedHashMap<>();

    // What the publisher has finished with, and since when. Frames under it may still be on their way.
    private final Map<Integer, Long> unusedNanos = new LinkedHashMap<>();
    private final Map<OpeningKey, Long> pastGenerationNanos = new LinkedHashMap<>();
    private @Nullable PublisherRun run;

    private boolean changed;
    private List<OpeningKey> keys = List.of();

    public HeldKeys(long cepId, FrameSequence ownClock, Consumer<TrafficKey> retire) {
        this.cepId = cepId;
        this.ownClock = ownClock;
        this.retire = retire;
    }

    /** Takes over a key that the kernel path has. Those of an earlier run, and earlier generations, come first. */
    public void adopt(OpeningKey key, long nowNanos) {
        run = key.run();
        Held held = byBaseId.get(TrafficKey.baseId(key.id()));
        if (held == null) {
            Scope scope = WireReader.whole(key.scope().array(), "an adopted key's scope", Scope::read);
            byBaseId.put(TrafficKey.baseId(key.id()), new Held(key, scope, nowNanos));
        } else {
            held.generations.add(key);
        }
        changed = true;
    }

    /** The base ids that we hold. A publisher that has restarted may have adopted those of its earlier run. */
    public List<Integer> ids() {
        return List.copyOf(byBaseId.keySet());
    }

    /** Takes a grant's keys; one that is held already keeps its window. Of those that its publisher has finished with, no more than {@code limit} are kept. */
    public void install(long publisherBoot, GrantPayload grant, Opening opening, int limit, long nowNanos) {
        if (run == null || run.boot() != publisherBoot) {
            run = run == null
                    ? PublisherRun.first(cepId, publisherBoot, ownClock, nowNanos)
                    : run.next(publisherBoot, ownClock, nowNanos);
        }
        // Before any key is in use, since its frames are judged by this clock.
        run.clock().observe(grant.stamp(), nowNanos);
        keepOnly(grant.inUse(), nowNanos);
        for (GrantPayload.Key key : grant.keys()) {
            int baseId = TrafficKey.baseId(key.statement().keyId());
            if (grant.inUse().contains(key.statement().keyId()) && !isOfThisRun(byBaseId.get(baseId))) {
                Held fresh = new Held(opening.open(key, run), key.statement().scope(), nowNanos);
                erase(baseId);
                byBaseId.put(baseId, fresh);
                follow(fresh, key.statement().keyId(), nowNanos);
            }
        }
        while (unusedNanos.size() > limit) {
            erase(unusedNanos.keySet().iterator().next());
        }
        if (!grant.inUse().stream().map(TrafficKey::baseId).allMatch(byBaseId::containsKey)) {
            throw new Problem("a key was erased while its grant was on the way");
        }
    }

    /** The publisher uses these generations, and has finished with all else. */
    public void keepOnly(List<Integer> ids, long nowNanos) {
        Map<Integer, Integer> listed = new HashMap<>();
        ids.forEach(id -> listed.put(TrafficKey.baseId(id), id));
        byBaseId.forEach((baseId, held) -> {
            Integer id = listed.get(baseId);
            if (id == null) {
                unusedNanos.putIfAbsent(baseId, nowNanos);
            } else {
                unusedNanos.remove(baseId);
                follow(held, id, nowNanos);
            }
        });
    }

    /** Follows the generations that frames have shown, and erases what has had its grace. Returns whether {@link #keys} changed. */
    public boolean advance(long nowNanos) {
        for (Held held : byBaseId.values()) {
            for (int i = held.generations.size() - 1; i > 0; i--) {
                if (held.generations.get(i).verified()) {
                    follow(held, held.generations.get(i).id(), nowNanos);
                    break;
                }
            }
        }
        for (Integer baseId : expired(unusedNanos, nowNanos)) {
            erase(baseId);
        }
        for (OpeningKey key : expired(pastGenerationNanos, nowNanos)) {
            erasePast(key);
        }
        if (!changed) {
            return false;
        }
        changed = false;
        keys = Stream.concat(
                        byBaseId.values().stream().flatMap(held -> held.generations.stream()),
                        pastGenerationNanos.keySet().stream())
                .toList();
        return true;
    }

    /** For a peer that is one no more. */
    public void eraseAll() {
        List.copyOf(byBaseId.keySet()).forEach(this::erase);
        List.copyOf(pastGenerationNanos.keySet()).forEach(this::erasePast);
    }

    /** As of the last {@link #advance}. */
    public List<OpeningKey> keys() {
        return keys;
    }

    public Optional<ClockOffset> clock() {
        return Optional.ofNullable(run).map(PublisherRun::clock);
    }

    public Stream<KeyStatus> status(String publisher, long nowNanos) {
        return inUse().map(held -> {
            OpeningKey key = held.generations.getFirst();
            return new KeyStatus(
                    false, publisher, held.scope, key.id(), key.algorithm().name(), nowNanos - held.grantedNanos);
        });
    }

    /** Whether there is a key for both scopes that every publisher uses towards us. */
    public boolean isKeyed(long ownCepId) {
        return inUse().filter(this::isOfThisRun).anyMatch(held -> held.scope instanceof Scope.Group)
                && inUse().filter(this::isOfThisRun)
                        .anyMatch(held -> held.scope instanceof Scope.Pair pair
                                && (pair.withPartner() || pair.cepId() == ownCepId));
    }

    private boolean isOfThisRun(@Nullable Held held) {
        return held != null && held.generations.getFirst().run().equals(run);
    }

    private Stream<Held> inUse() {
        return byBaseId.entrySet().stream()
                .filter(held -> !unusedNanos.containsKey(held.getKey()))
                .map(Map.Entry::getValue);
    }

    /** A key that only we hold changes generation only when it is granted to us again, so it needs none ahead. */
    private void follow(Held held, int id, long nowNanos) {
        List<OpeningKey> generations = held.generations;
        if (!generations.getFirst().algorithm().encrypts()) {
            return;
        }
        int wanted = TrafficKey.generation(id);
        int last = Math.min(
                TrafficKey.GENERATIONS - 1,
                wanted + (held.scope instanceof Scope.Pair pair && !pair.withPartner() ? 0 : GENERATIONS_AHEAD));
        for (int have; (have = TrafficKey.generation(generations.getLast().id())) < last; changed = true) {
            generations.add(generations.getLast().generation(TrafficKey.baseId(id) + Math.max(have + 1, wanted)));
        }
        while (TrafficKey.generation(generations.getFirst().id()) < wanted) {
            pastGenerationNanos.put(generations.removeFirst(), nowNanos);
        }
        while (pastGenerationNanos.size() > 2 * GENERATIONS_AHEAD * byBaseId.size()) {
            erasePast(pastGenerationNanos.keySet().iterator().next());
        }
    }

    private void erase(int baseId) {
        Held held = byBaseId.remove(baseId);
        if (held != null) {
            held.generations.forEach(retire);
        }
        unusedNanos.remove(baseId);
        changed = true;
    }

    private void erasePast(OpeningKey key) {
        pastGenerationNanos.remove(key);
        retire.accept(key);
        changed = true;
    }

    private static <K> List<K> expired(Map<K, Long> sinceNanos, long nowNanos) {
        List<K> expired = new ArrayList<>();
        sinceNanos.forEach((key, since) -> {
            if (nowNanos - since >= Timing.RETIRE_NANOS) {
                expired.add(key);
            }
        });
        return expired;
    }
}
