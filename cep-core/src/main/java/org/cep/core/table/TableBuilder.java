package org.cep.core.table;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.envelope.DuplicateWindow;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.SubscriberTag;
import org.cep.core.frame.Frame;
import org.cep.core.frame.LongMap;
import org.cep.core.frame.MacAddress;
import org.cep.core.keys.Adopted.Frames;
import org.cep.core.keys.Adopted.RouteName;
import org.cep.core.keys.OwnKeys;
import org.cep.core.plan.Audience;
import org.cep.core.plan.Mode;
import org.cep.core.plan.Plan;
import org.cep.core.plan.Scope;
import org.cep.core.plan.StageRules;
import org.jspecify.annotations.Nullable;

/**
 * The next table, from the last one: every row goes as far towards the plan as the peers' progress allows. It changes
 * nothing and reads no clock.
 */
public final class TableBuilder {
    private final Plan plan;
    private final OwnKeys keys;
    private final PeerProgress peers;
    private final Lan lan;
    private final @Nullable ForwardingTable last;
    private final Map<Long, Source.Remote> lastRemotes = new HashMap<>();
    private final Map<Long, StreamRow> lastRows = new LinkedHashMap<>();
    private final Set<Long> awaited = new HashSet<>();

    /** A table, and the peers that keep it from following the plan, other than by lacking a newer key. */
    public record Result(ForwardingTable table, Set<Long> awaited) {}

    /** With no last table, nobody can be relying on one, and every row starts as planned. */
    public static Result next(@Nullable ForwardingTable last, Plan plan, OwnKeys keys, PeerProgress peers) {
        TableBuilder builder = new TableBuilder(last, plan, keys, peers);
        return new Result(builder.build(), builder.awaited);
    }

    private TableBuilder(@Nullable ForwardingTable last, Plan plan, OwnKeys keys, PeerProgress peers) {
        this.last = last;
        this.plan = plan;
        this.keys = keys;
        this.peers = peers;
        lan = plan.directory().lanOf(plan.cepId());
        if (last != null) {
            last.remotes().forEach(remote -> {
                lastRemotes.put(remote.cepId(), remote);
                if (remote.partner() != null) {
                    lastRemotes.put(remote.partner().cepId(), remote);
                }
            });
            last.rows().forEach(row -> lastRows.put(row.id(), row));
        }
    }

    private ForwardingTable build() {
        Map<Long, StreamRow> gone = new LinkedHashMap<>(lastRows);
        plan.streams().forEach(stream -> gone.remove(stream.id()));
        Map<StreamAddress, StreamRow> renamed = new HashMap<>();
        gone.values().forEach(row -> renamed.put(row.policy().address(), row));
        List<StreamRow> streams = plan.streams().stream()
                .map(stream -> row(
                        stream,
                        lastRows.getOrDefault(
                                stream.id(), renamed.get(stream.policy().address()))))
                .toList();
        Route multicast = route(RouteName.MULTICAST, plan.multicast(), last == null ? null : last.multicast(), false);
        List<StreamRow> leaving = gone.values().stream()
                .map(this::leaving)
                .filter(row -> row.admits().any())
                .toList();
        return new ForwardingTable(
                plan.stage(),
                multicast,
                sources(),
                new Source.Unbound(settled(StageRules.STRANGER)),
                (last == null ? StreamTable.EMPTY : last.streams()).with(streams),
                new StreamTable(leaving),
                (last == null ? NameTable.EMPTY : last.names()).following(plan),
                plan.maxDelayNanos(),
                // Never below Ethernet's own, or one peer could have every stream cut into pieces.
                Math.max(Frame.STANDARD_MTU, peers.smallestBusMtu()));
    }

    private LongMap<Source> sources() {
        Map<Long, Source> sources = new HashMap<>();
        BiConsumer<Role, Source> place =
                (role, source) -> role.devices().forEach(device -> sources.put(device.bits(), source));
        Admits onlyInMonitor = settled(StageRules.REVOKED);
        plan.directory().revocations().stream()
                .filter(revoked -> revoked.role().lan().meets(lan))
                .forEach(revoked -> place.accept(revoked.role(), new Source.Revoked(onlyInMonitor)));
        plan.directory()
                .byCepId(plan.cepId())
                .ifPresent(own -> place.accept(own.role(), new Source.Own(onlyInMonitor)));
        for (Plan.PeerPlan peer : plan.peers()) {
            if (peer.team().getFirst().cepId() == peer.binding().cepId()) {
                placeDevices(peer, sources);
            }
        }
        return new LongMap<>(sources);
    }

    private void placeDevices(Plan.PeerPlan peer, Map<Long, Source> sources) {
        List<Binding> team = peer.team();
        long cepId = peer.binding().cepId();
        long partner = team.getLast().cepId();
        Source.Remote before = lastRemotes.getOrDefault(cepId, lastRemotes.get(partner));
        Route unicast = route(
                new RouteName(Frames.UNICAST, cepId), peer.unicast(), before == null ? null : before.unicast(), false);
        Admits admits = admits(
                before != null ? before.admits() : unlistedBefore(OptionalLong.empty()),
                peer.rules().admitsPlain(plan.stage()),
                peer.sharedTags(),
                OptionalLong.of(cepId),
                plan.stage());
        List<OpeningKey> held = partner == cepId
                ? peers.keysFrom(cepId)
                : Stream.concat(peers.keysFrom(cepId).stream(), peers.keysFrom(partner).stream())
                        .toList();
        boolean behindRedBox = lan != Lan.BOTH && peer.binding().lan() == Lan.BOTH;
        for (Binding cep : team) {
            for (MacAddress device : cep.devices()) {
                Source.Partner second = partner == cepId ? null : new Source.Partner(partner, deliveredFrom(device));
                sources.put(device.bits(), new Source.Remote(cepId, unicast, held, admits, second, behindRedBox));
            }
        }
    }

    private DuplicateWindow deliveredFrom(MacAddress device) {
        return last != null && last.source(device.bits()) instanceof Source.Remote remote && remote.partner() != null
                ? remote.partner().delivered()
                : new DuplicateWindow();
    }

    /** The CEPs whose frames we take as this publisher's. */
    private List<Long> team(OptionalLong publisher) {
        if (publisher.isEmpty()) {
            return List.of();
        }
        long cepId = publisher.getAsLong();
        Optional<Binding> partner =
                lan == Lan.BOTH ? plan.directory().byCepId(cepId).flatMap(plan.directory()::partner) : Optional.empty();
        return partner.map(other -> List.of(cepId, other.cepId())).orElse(List.of(cepId));
    }

    /** A stream that is new to the policy starts from how its frames were treated outside it. */
    private StreamRow row(Plan.StreamPlan stream, @Nullable StreamRow before) {
        Stage stage = stream.rules().at(plan.stage());
        Admits admits = admits(
                before != null ? before.admits() : unlistedBefore(stream.publisher()),
                (stream.subscribed() || stream.sending() != null)
                        ? stream.rules().admitsPlain(plan.stage())
                        : stream.rules().admitsPlainUnsubscribed(plan.stage()),
                stream.sharedTags(),
                stream.publisher(),
                stage);
        Plan.Sending wanted = stream.sending();
        Route route = wanted == null
                ? null
                : route(new RouteName(Frames.STREAM, stream.id()), wanted, sentBefore(stream, wanted, before), true);
        return new StreamRow(
                stream.id(), stream.policy(), stream.publisher(), stream.subscribed(), stage, admits, route);
    }

    /** Where unlisted multicast has shared tags, a stream keeps its own until its subscribers know that it is unlisted. */
    private StreamRow leaving(StreamRow row) {
        Admits admits = admits(row.admits(), false, false, row.publisher(), plan.stage());
        Route route = null;
        if (row.route() != null
                && plan.multicast().audience().sharedTags()
                && !row.route().sharedTags().isUsed()) {
            Set<Long> subscribers =
                    new LinkedHashSet<>(row.route().wanted().audience().cepIds());
            subscribers.retainAll(plan.multicast().audience().cepIds());
            var wanted = new Plan.Sending(
                    plan.multicast().mode(),
                    Scope.GROUP,
                    new Audience(subscribers, true),
                    plan.multicast().throughRedBox());
            route = route(new RouteName(Frames.STREAM, row.id()), wanted, row.route(), false);
            admits = new Admits(
                    Transition.OFF, Transition.settled(!route.sharedTags().isUsed()));
        }
        return new StreamRow(row.id(), row.policy(), row.publisher(), row.subscribed(), plan.stage(), admits, route);
    }

    /** @param staysCompatible whether frames stay legible with no CEP until every subscriber holds their key */
    private Route route(RouteName name, Plan.Sending wanted, @Nullable Route before, boolean staysCompatible) {
        if (before == null) {
            return Route.settled(
                    wanted,
                    keys.sealFor(
                            wanted, keys.adoptedFor(name), wanted.audience().sharedTags()));
        }
        Set<Long> audience = wanted.audience().cepIds();
        Transition plain = prepare(before.plain(), wanted.mode() == Mode.PLAIN, audience);
        Transition shared = prepare(before.sharedTags(), wanted.audience().sharedTags(), audience);
        Seal seal =
                keys.sealFor(wanted, before.key(), shared.isUsed() || audience.size() > SubscriberTag.MAX_PER_FRAME);
        List<Long> unkeyed =
                staysCompatible && wanted.mode() == Mode.SEALED && before.mode() != Mode.SEALED && seal != null
                        ? keys.lacking(wanted, seal.key())
                        : List.of();
        awaited.addAll(unkeyed);
        Mode mode = plain.isUsed()
                ? Mode.PLAIN
                : wanted.mode() == Mode.SEALED && unkeyed.isEmpty() ? Mode.SEALED : Mode.COMPATIBLE;
        return new Route(mode, seal, wanted, plain, shared);
    }

    private Transition prepare(Transition before, boolean wanted, Set<Long> subscribers) {
        if (!wanted) {
            return Transition.OFF;
        }
        long agreed = subscribers.stream().mapToLong(peers::agreedSerial).min().orElse(Long.MAX_VALUE);
        Transition next = before.follow(true, plan.directory().serial(), agreed);
        subscribers.stream()
                .filter(cepId -> peers.agreedSerial(cepId) < next.sinceSerial())
                .forEach(awaited::add);
        return next;
    }

    /** An enforcing CEP does not go on admitting plain frames for a publisher that it cannot reach. */
    private Admits admits(
            @Nullable Admits before, boolean plain, boolean sharedTags, OptionalLong publisher, Stage stage) {
        long agreed = before == null
                ? Long.MAX_VALUE
                : team(publisher).stream().mapToLong(peers::agreedSerial).min().orElse(Long.MAX_VALUE);
        Admits from = before == null ? Admits.NEITHER : before;
        long plainAgreed = Math.max(agreed, stage == Stage.ENFORCE ? peers.overdueSerial() : 0);
        return new Admits(
                retire(from.plain(), plain, plainAgreed, publisher),
                retire(from.sharedTags(), sharedTags, agreed, publisher));
    }

    private Transition retire(Transition before, boolean wanted, long agreed, OptionalLong publisher) {
        Transition next = wanted
                ? Transition.settled(true)
                : before.follow(false, plan.directory().serial(), agreed);
        if (next.sinceSerial() != 0) {
            team(publisher).stream()
                    .filter(cepId -> peers.agreedSerial(cepId) < next.sinceSerial())
                    .forEach(awaited::add);
        }
        return next;
    }

    private Admits settled(StageRules rules) {
        return new Admits(Transition.settled(rules.admitsPlain(plan.stage())), Transition.OFF);
    }

    private @Nullable Admits unlistedBefore(OptionalLong publisher) {
        Source.Remote remote = publisher.isPresent() ? lastRemotes.get(publisher.getAsLong()) : null;
        return remote != null
                ? remote.admits()
                : last == null ? null : last.unbound().admits();
    }

    /** Frames never stay on the pair key of a CEP that is not their destination's. */
    private @Nullable Route sentBefore(Plan.StreamPlan stream, Plan.Sending wanted, @Nullable StreamRow before) {
        if (last == null) {
            return null;
        }
        if (MacAddress.isGroup(stream.policy().address().destination().bits())) {
            return before != null && before.route() != null ? before.route() : last.multicast();
        }
        Source.Remote remote = wanted.audience().cepIds().stream()
                .findAny()
                .map(lastRemotes::get)
                .orElse(null);
        return before != null
                        && before.route() != null
                        && before.route().wanted().audience().equals(wanted.audience())
                ? before.route()
                : remote == null ? null : remote.unicast();
    }
}
