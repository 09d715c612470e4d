package org.cep.authority.server;

import java.security.SecureRandom;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.authority.registry.Merger;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;

/** Signs what the database holds, and keeps every subscribed CEP told. */
public final class Authority implements Listener {
    /** How often {@link #poll} should be called. */
    public static final long POLL_NANOS = 100_000_000;

    private final Database database;
    private final Signer signer;
    private final Algorithms algorithms;
    private final SecureRandom random;
    private final Consumer<String> log;
    private final Map<String, Edition> editions = new HashMap<>();
    private final Map<Long, Visit> subscribers = new LinkedHashMap<>();

    public Authority(
            Database database, Signer signer, Algorithms algorithms, SecureRandom random, Consumer<String> log) {
        this.database = database;
        this.signer = signer;
        this.algorithms = algorithms;
        this.random = random;
        this.log = log;
        poll();
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new Visit(
                this, new Desk(new Registrar(database, random), signer, algorithms, random, log), link, nowNanos);
    }

    /** Signs and announces whatever has changed in the database, in this process or another. */
    public void poll() {
        database.serials().forEach((bus, serial) -> {
            Edition edition = editions.get(bus);
            if (edition != null && edition.current().serial() >= serial) {
                return;
            }
            SignedDirectory signed = SignedDirectory.sign(database.directory(bus), signer);
            editions.computeIfAbsent(bus, _ -> new Edition(signed)).replace(signed);
            log.accept("bus " + bus + " is at directory " + signed.serial() + " with "
                    + signed.directory().bindings().size() + " CEPs");
            List.copyOf(subscribers.values()).forEach(visit -> visit.published(signed));
        });
    }

    Optional<Edition> edition(String bus) {
        return Optional.ofNullable(editions.get(bus));
    }

    boolean remembers(Announcement announcement) {
        return database.remembers(announcement.digest());
    }

    /** Learns from a directory that we signed but do not remember, which only happens after a restore. */
    void recover(Directory directory) {
        Merger.merge(database, directory)
                .forEach(change -> log.accept("a CEP holds a directory that the database lacks: " + change));
        poll();
    }

    /** A CEP has one subscription, its latest. */
    void subscribed(long unit, Visit visit) {
        Visit earlier = subscribers.put(unit, visit);
        if (earlier != null) {
            earlier.close();
        }
    }

    void left(long unit, Visit visit) {
        subscribers.remove(unit, visit);
    }
}
