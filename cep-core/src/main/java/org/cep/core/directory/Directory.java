package org.cep.core.directory;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * One bus at one serial number. It is a sorted set of keyed entries, so that it has one encoding, changes travel as
 * deltas, and entries of a kind that a later release adds are kept for the signature though not understood.
 */
public final class Directory {
    public static final int MAX_ENTRIES = 100_000;
    public static final int MAX_BYTES = 16 << 20;

    private static final String BINDING = "cep/";
    private static final String REVOCATION = "revoked/";
    private static final String STREAM = "stream/";
    private static final String LEARNED = "learned/";
    private static final String SUCCESSION = "authority/";
    private static final String ALLOWED = "algorithms/";
    private static final String RULES = "rules/central";

    private final String bus;
    private final long serial;
    private final SortedMap<String, Bytes> entries;
    private final Bindings ceps;
    private final Map<Long, Revocation> revocations = new LinkedHashMap<>();
    private final Map<String, Lan> revokedIeds = new HashMap<>();
    private final List<StreamPolicy> streams;
    private final List<LearnedStream> learned;
    private final List<Succession> successions;
    private final Optional<Suite> allowed;
    private volatile @Nullable Bytes digest;

    /** Throws a {@code Problem} if the entries are malformed or contradict each other. */
    public Directory(String bus, long serial, Map<String, Bytes> entries) {
        this(bus, serial, entries, null);
    }

    private Directory(String bus, long serial, Map<String, Bytes> entries, @Nullable Directory earlier) {
        this.bus = Names.check(bus);
        this.serial = serial;
        this.entries = Collections.unmodifiableSortedMap(new TreeMap<>(entries));
        if (entries.size() > MAX_ENTRIES || length() > MAX_BYTES) {
            throw new Problem("the directory of bus " + bus + " would exceed " + MAX_ENTRIES + " entries or 16 MiB");
        }
        for (Revocation revocation : entriesOf(REVOCATION, Revocation::read)) {
            revocations.put(revocation.cepId(), revocation);
            revocation
                    .role()
                    .ieds()
                    .forEach(ied -> revokedIeds.merge(
                            ied, revocation.role().lan(), (one, other) -> one == other ? one : Lan.BOTH));
        }
        ceps = new Bindings(
                bus,
                entriesOf(
                        BINDING,
                        Binding::read,
                        earlier == null ? Map.of() : earlier.byValue(BINDING, earlier.bindings())),
                revocations::containsKey);
        streams = entriesOf(
                STREAM, StreamPolicy::read, earlier == null ? Map.of() : earlier.byValue(STREAM, earlier.streams));
        learned = entriesOf(
                LEARNED, LearnedStream::read, earlier == null ? Map.of() : earlier.byValue(LEARNED, earlier.learned));
        successions = entriesOf(SUCCESSION, Succession::read);
        allowed = entriesOf(ALLOWED, Suite::read).stream().findFirst();
    }

    public static Directory empty(String bus) {
        return new Directory(bus, 0, Map.of());
    }

    /** The directory with which a further bus of the same authority starts. */
    public Directory sibling(String otherBus) {
        Map<String, Bytes> common = new TreeMap<>(kind(SUCCESSION));
        common.putAll(kind(ALLOWED));
        return new Directory(otherBus, 0, common);
    }

    public String bus() {
        return bus;
    }

    public long serial() {
        return serial;
    }

    public SortedMap<String, Bytes> entries() {
        return entries;
    }

    public Collection<Binding> bindings() {
        return Collections.unmodifiableCollection(ceps.byName.values());
    }

    public Collection<Revocation> revocations() {
        return Collections.unmodifiableCollection(revocations.values());
    }

    public Optional<Binding> byName(String name) {
        return Optional.ofNullable(ceps.byName.get(name));
    }

    public Optional<Binding> byCepId(long cepId) {
        return Optional.ofNullable(ceps.byCepId.get(cepId));
    }

    /** The device's CEP; of partners, the one on LAN A. */
    public Optional<Binding> byDevice(MacAddress device) {
        return byDevice(device, Lan.BOTH);
    }

    /** Likewise, among those that can be reached from this LAN. */
    public Optional<Binding> byDevice(MacAddress device, Lan from) {
        return ceps.byDevice.find(device, from);
    }

    /** The IED's CEP; of partners, the one on LAN A. */
    public Optional<Binding> byIed(String ied) {
        return byIed(ied, Lan.BOTH);
    }

    /** Likewise, among those that can be reached from this LAN. */
    public Optional<Binding> byIed(String ied, Lan from) {
        return ceps.byIed.find(ied, from);
    }

    /** The CEP on the other LAN that has a device or an IED in common with this one. */
    public Optional<Binding> partner(Binding cep) {
        return Optional.ofNullable(ceps.partners.get(cep.cepId()));
    }

    /** The CEP and any partner, the one on LAN A first. */
    public List<Binding> withPartner(Binding cep) {
        return partner(cep)
                .map(partner -> cep.lan() == Lan.A ? List.of(cep, partner) : List.of(partner, cep))
                .orElse(List.of(cep));
    }

    /** The LAN of this CEP, or both if it is not bound. */
    public Lan lanOf(long cepId) {
        return byCepId(cepId).map(Binding::lan).orElse(Lan.BOTH);
    }

    /** The other CEPs with which this one shares a LAN. */
    public List<Binding> peersOf(long cepId) {
        Lan lan = lanOf(cepId);
        return ceps.byName.values().stream()
                .filter(cep -> cep.cepId() != cepId && cep.lan().meets(lan))
                .toList();
    }

    /** Whether this IED's CEP was revoked, and no other has taken its place. */
    public boolean isRevokedIed(String ied) {
        return isRevokedIed(ied, Lan.BOTH);
    }

    /** Likewise, on this LAN. */
    public boolean isRevokedIed(String ied, Lan on) {
        Lan revoked = revokedIeds.get(ied);
        return revoked != null && revoked.meets(on) && byIed(ied, on).isEmpty();
    }

    /** The stream policy, in no useful order. */
    public List<StreamPolicy> streams() {
        return streams;
    }

    /** Whether the policy has the stream with this id. */
    public boolean lists(long stream) {
        return entries.containsKey(STREAM + HexFormat.of().toHexDigits(stream));
    }

    /** The learned streams, in no useful order. {@link StreamPublishers} says which of them count. */
    public List<LearnedStream> learned() {
        return learned;
    }

    /** Every rotation of the authority's key, oldest first. */
    public List<Succession> successions() {
        return successions;
    }

    /** The algorithms that may be used. Until the operator has said, all in this table. */
    public Suite allowed(Algorithms table) {
        return allowed.orElseGet(() -> Suite.of(table));
    }

    public Optional<Suite> allowed() {
        return allowed;
    }

    public RulesText rules() {
        return new RulesText(entries.getOrDefault(RULES, Bytes.EMPTY));
    }

    /** Finds a binding by the name of its CEP, or else by a device address. */
    public Optional<Binding> resolve(String nameOrDevice) {
        try {
            return byName(nameOrDevice).or(() -> byDevice(MacAddress.parse(nameOrDevice)));
        } catch (Problem notAnAddress) {
            return Optional.empty();
        }
    }

    public boolean isRevoked(long cepId) {
        return revocations.containsKey(cepId);
    }

    /**
     * Whether this can be a later state of {@code earlier}: no revocation or rotation is undone, and no CEP is
     * gone without a revocation. What an authority signs after being restored from an old backup can fail this.
     */
    public boolean follows(Directory earlier) {
        return serial > earlier.serial
                && revocations.keySet().containsAll(earlier.revocations.keySet())
                && successions.containsAll(earlier.successions)
                && earlier.ceps.byCepId.values().stream().allMatch(this::carriesOn);
    }

    /** The next directory, with this binding added or updated. */
    public Directory with(Binding binding) {
        return edit(next -> next.put(BINDING + binding.name(), binding.encode()));
    }

    /** The next directory, with this CEP revoked whether or not it is bound now. */
    public Directory with(Revocation revocation) {
        return edit(next -> {
            byCepId(revocation.cepId()).ifPresent(binding -> next.remove(BINDING + binding.name()));
            next.put(REVOCATION + HexFormat.of().toHexDigits(revocation.cepId()), revocation.encode());
        });
    }

    /** The next directory, which the successor must sign. */
    public Directory with(Succession succession) {
        return edit(next -> next.put(
                SUCCESSION + HexFormat.of().toHexDigits(succession.generation()),
                succession.write(new WireWriter()).toBytes()));
    }

    public Directory allowing(Suite suite) {
        return edit(next ->
                next.put(ALLOWED + "allowed", suite.write(new WireWriter()).toBytes()));
    }

    /** The next directory, with exactly these streams. No two may have the same address and reference. */
    public Directory withStreams(Collection<StreamPolicy> policy) {
        return edit(next -> {
            next.keySet().removeIf(key -> key.startsWith(STREAM));
            Map<Long, StreamPolicy> byId = new HashMap<>();
            for (StreamPolicy stream : policy) {
                StreamPolicy twin = byId.put(stream.id(), stream);
                if (twin != null) {
                    throw new Problem("the frames of " + Text.quote(twin.name()) + " and " + Text.quote(stream.name())
                            + " cannot be told apart");
                }
                next.put(STREAM + HexFormat.of().toHexDigits(stream.id()), stream.encode());
            }
        });
    }

    /** The next directory, with exactly these learned streams. Of two with one name, the later counts. */
    public Directory withLearned(Collection<LearnedStream> all) {
        return edit(next -> {
            next.keySet().removeIf(key -> key.startsWith(LEARNED));
            all.forEach(stream -> next.put(LEARNED + stream.key(), stream.encode()));
        });
    }

    public Directory with(RulesText rules) {
        return edit(next -> next.compute(RULES, (_, _) -> rules.isEmpty() ? null : rules.utf8()));
    }

    public Directory withSerial(long newSerial) {
        return withEntries(newSerial, entries);
    }

    /** Another directory of this bus. The entries that it has in common with this one are neither read nor kept twice. */
    public Directory withEntries(long newSerial, Map<String, Bytes> newEntries) {
        Map<String, Bytes> shared = new TreeMap<>(newEntries);
        shared.replaceAll((key, value) -> value.equals(entries.get(key)) ? entries.get(key) : value);
        return new Directory(bus, newSerial, shared, this);
    }

    /** The size of the entries on the wire. */
    public int length() {
        long length = 0;
        for (var entry : entries.entrySet()) {
            length += 5L + entry.getKey().length() + entry.getValue().length();
        }
        return Math.clamp(length, 0, Integer.MAX_VALUE);
    }

    public Bytes digest() {
        Bytes known = digest;
        if (known == null) {
            known = hash();
            digest = known;
        }
        return known;
    }

    private Bytes hash() {
        WireWriter out = Label.DIRECTORY.begin().text(bus).i64(serial);
        out.list(
                entries.entrySet(),
                (item, entry) -> item.text(entry.getKey())
                        .fixed(Hashes.sha256(entry.getValue().array())));
        return Bytes.of(Hashes.sha256(out.toArray()));
    }

    private boolean carriesOn(Binding earlier) {
        Binding now = ceps.byCepId.get(earlier.cepId());
        return now == null
                ? isRevoked(earlier.cepId())
                : now.generation() > earlier.generation() || now.identity().equals(earlier.identity());
    }

    private SortedMap<String, Bytes> kind(String prefix) {
        return entries.subMap(prefix, prefix + Character.MAX_VALUE);
    }

    private Directory edit(Consumer<Map<String, Bytes>> change) {
        Map<String, Bytes> next = new TreeMap<>(entries);
        change.accept(next);
        return withEntries(serial + 1, next);
    }

    private <T> List<T> entriesOf(String kind, Function<WireReader, T> read) {
        return entriesOf(kind, read, Map.of());
    }

    private <T> List<T> entriesOf(String kind, Function<WireReader, T> read, Map<Bytes, T> known) {
        return kind(kind).entrySet().stream()
                .map(entry -> Objects.requireNonNullElseGet(
                        known.get(entry.getValue()),
                        () -> WireReader.whole(entry.getValue().array(), "directory entry " + entry.getKey(), read)))
                .toList();
    }

    /** Pairs the values of one kind with what was read from them, which is kept in the same order. */
    private <T> Map<Bytes, T> byValue(String kind, Collection<T> read) {
        IdentityHashMap<Bytes, T> pairs = new IdentityHashMap<>(read.size());
        Iterator<T> next = read.iterator();
        kind(kind).values().forEach(value -> pairs.put(value, next.next()));
        return pairs;
    }
}
