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
    private final ServerContext server;
    private final Consumer<String> log;
    private final Map<String, PublishedDirectory> publishedDirectories = new HashMap<>();
    private final Map<Long, CepSession> subscribers = new LinkedHashMap<>();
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
        server = new ServerContext(registrar, new Amendments(registrar, log), algorithms, random, log);
        this.log = log;
        poll();
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new CepConnection(this, server, link, nowNanos);
    }

    /** Signs and announces whatever has changed in the database, in this process or another. */
    public void poll() {
        server.amendments().store();
        database.serials().forEach((bus, serial) -> {
            PublishedDirectory publishedDirectory = publishedDirectories.get(bus);
            if (publishedDirectory != null && publishedDirectory.current().serial() >= serial) {
                return;
            }
            Directory directory = database.directory(bus);
            if (!canSign(directory.successions())) {
                return;
            }
            SignedDirectory signed = SignedDirectory.sign(directory, signer);
            if (publishedDirectory != null) {
                publishedDirectory.replace(signed);
            }
            PublishedDirectory published =
                    publishedDirectories.computeIfAbsent(bus, _ -> new PublishedDirectory(signed));
            log.accept("bus " + bus + " is at directory " + signed.serial() + " with "
                    + signed.directory().bindings().size() + " CEPs");
            subscribers.values().stream()
                    .filter(cep -> cep.isConnected() && cep.publishedDirectory().equals(published))
                    .forEach(CepSession::announce);
        });
    }

    /** Each bus's directory as it is published. */
    public List<Directory> directories() {
        return publishedDirectories.values().stream()
                .map(publishedDirectory -> publishedDirectory.current().directory())
                .sorted(Comparator.comparing(Directory::bus))
                .toList();
    }

    /** Every CEP that has subscribed since this process started. */
    public List<SessionState> presences() {
        return subscribers.values().stream().map(CepSession::presence).toList();
    }

    /** Starts a roll call. {@code asker} hears nothing if the connection ends first. */
    public void identify(long cepId, Consumer<SessionState.Answer> asker, long nowNanos) {
        CepSession cep = subscribers.get(cepId);
        if (cep == null) {
            asker.accept(SessionState.Answer.SILENT);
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

    Optional<PublishedDirectory> publishedDirectory(String bus) {
        return Optional.ofNullable(publishedDirectories.get(bus));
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
    void subscribed(long cepId, CepSession cep) {
        CepSession earlier = subscribers.put(cepId, cep);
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
