package org.cep.authority.server;

import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.authority.audit.Change;
import org.cep.authority.registry.Merger;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;

/** Signs what the database holds, and keeps every subscribed CEP told. */
public final class Authority implements Listener {
    /** How often {@link #poll} should be called. */
    public static final long POLL_NANOS = 100_000_000;

    private final Database database;
    private final Supplier<Signer> keyInForce;
    private final Desk desk;
    private final Consumer<String> log;
    private final Map<String, Edition> editions = new HashMap<>();
    private final Map<Long, Attendance> subscribers = new LinkedHashMap<>();
    private Signer signer;
    private List<Identity> keys;

    /** An authority whose key is never rotated while it serves. */
    public Authority(
            Database database, Signer signer, Algorithms algorithms, SecureRandom random, Consumer<String> log) {
        this(database, () -> signer, algorithms, random, log);
    }

    /** {@code keyInForce} is asked again whenever the database names another key. */
    public Authority(
            Database database,
            Supplier<Signer> keyInForce,
            Algorithms algorithms,
            SecureRandom random,
            Consumer<String> log) {
        this.database = database;
        this.keyInForce = keyInForce;
        signer = keyInForce.get();
        keys = List.of(signer.identity());
        Registrar registrar = new Registrar(database, random);
        desk = new Desk(registrar, new Amendments(registrar, log), algorithms, random, log);
        this.log = log;
        poll();
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new Visit(this, desk, link, nowNanos);
    }

    /** Signs and announces whatever has changed in the database, in this process or another. */
    public void poll() {
        desk.amendments().store();
        database.serials().forEach((bus, serial) -> {
            Edition edition = editions.get(bus);
            if (edition != null && edition.current().serial() >= serial) {
                return;
            }
            Directory directory = database.directory(bus);
            if (!canSign(directory.successions())) {
                return;
            }
            SignedDirectory signed = SignedDirectory.sign(directory, signer);
            if (edition != null) {
                edition.replace(signed);
            }
            Edition published = editions.computeIfAbsent(bus, _ -> new Edition(signed));
            log.accept("bus " + bus + " is at directory " + signed.serial() + " with "
                    + signed.directory().bindings().size() + " CEPs");
            subscribers.values().stream()
                    .filter(cep -> cep.isConnected() && cep.edition().equals(published))
                    .forEach(Attendance::announce);
        });
    }

    /** Each bus's directory as it is published. */
    public List<Directory> directories() {
        return editions.values().stream()
                .map(edition -> edition.current().directory())
                .sorted(Comparator.comparing(Directory::bus))
                .toList();
    }

    /** Every CEP that has subscribed since this process started. */
    public List<Presence> presences() {
        return subscribers.values().stream().map(Attendance::presence).toList();
    }

    /** Starts a roll call. {@code asker} hears nothing if the connection ends first. */
    public void identify(long unit, Consumer<Presence.Answer> asker, long nowNanos) {
        Attendance cep = subscribers.get(unit);
        if (cep == null) {
            asker.accept(Presence.Answer.SILENT);
        } else {
            cep.identify(asker, nowNanos);
        }
    }

    Signer signer() {
        return signer;
    }

    /** Every public key that this authority has had, the present one last. */
    List<Identity> keys() {
        return keys;
    }

    Optional<Edition> edition(String bus) {
        return Optional.ofNullable(editions.get(bus));
    }

    boolean remembers(Announcement announcement) {
        return database.remembers(announcement.digest());
    }

    /** Learns from a directory that we signed but do not remember, which only happens after a restore. */
    void recover(Directory directory) {
        List<String> changes = Merger.merge(database, directory);
        changes.forEach(change -> log.accept("a CEP holds a directory that the database lacks: " + change));
        if (!changes.isEmpty()) {
            database.audit()
                    .append(Change.of(
                            "recovery", "merged a directory that a CEP had kept", changes.toArray(String[]::new)));
        }
        poll();
    }

    /** A CEP has one subscription, its latest. */
    void subscribed(long unit, Attendance cep) {
        Attendance earlier = subscribers.put(unit, cep);
        if (earlier != null) {
            earlier.close();
        }
    }

    /** Takes up the key that ends this chain. That fails only if it has been rotated again already. */
    private boolean canSign(List<Succession> chain) {
        if (chain.isEmpty()) {
            return keys.size() == 1;
        }
        if (!chain.getLast().successor().equals(signer.identity())) {
            signer = keyInForce.get();
            log.accept("signing with the " + signer.identity().algorithm() + " key "
                    + signer.identity().fingerprint());
        }
        keys = Stream.concat(chain.stream().map(Succession::retired), Stream.of(signer.identity()))
                .toList();
        return chain.getLast().successor().equals(signer.identity());
    }
}
