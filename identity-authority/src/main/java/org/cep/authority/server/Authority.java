package org.cep.authority.server;

import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.authority.audit.Change;
import org.cep.authority.registry.Merger;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.control.Health;
import org.cep.core.control.TrafficReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;

/** Signs what the database holds, and keeps every subscribed CEP told. Every call is for the control thread. */
public final class Authority implements Listener {
    /** How often {@link #poll} should be called. */
    public static final long POLL_NANOS = 100_000_000;

    /** How often {@link #tidy} should be called. */
    public static final long TIDY_NANOS = 60_000_000_000L;

    /** Each runs its tasks one at a time and in order. After construction, only the first touches the database. */
    public record Threads(Executor database, Executor control) {
        /** Everything happens at once, on the caller's thread. */
        public static final Threads DIRECT = new Threads(Runnable::run, Runnable::run);
    }

    private final Database database;
    private final DatabaseQueue queue;
    private final ServerContext server;
    private final Consumer<String> log;
    private final Map<String, PublishedDirectory> publishedDirectories = new HashMap<>();
    private final Map<Long, CepSession> subscribers = new LinkedHashMap<>();
    private final Set<Bytes> knownDigests;
    private Signer signer;
    private List<Identity> keys;
    private boolean polling;
    private boolean tidying;

    /** An authority whose key is never rotated while it serves. */
    public Authority(
            Database database, Signer signer, Algorithms algorithms, SecureRandom random, Consumer<String> log) {
        this(database, () -> signer, algorithms, random, log);
    }

    /** An authority that waits for its database on the control thread. */
    public Authority(
            Database database,
            Supplier<Signer> keyInForce,
            Algorithms algorithms,
            SecureRandom random,
            Consumer<String> log) {
        this(database, keyInForce, algorithms, random, log, Threads.DIRECT);
    }

    /** {@code keyInForce} is asked again, on the database's thread, whenever the database names another key. */
    public Authority(
            Database database,
            Supplier<Signer> keyInForce,
            Algorithms algorithms,
            SecureRandom random,
            Consumer<String> log,
            Threads threads) {
        this.database = database;
        this.log = log;
        queue = new DatabaseQueue(database, keyInForce, threads, this::publish);
        Registrar registrar = new Registrar(database, random);
        server = new ServerContext(
                queue,
                registrar,
                new Amendments(queue, registrar, log),
                new Clones(log),
                new StreamClaims(queue, database, log),
                new RefusalLog(database, InstantSource.system()),
                new Handovers(),
                algorithms,
                random,
                log);
        knownDigests = new HashSet<>(database.remembered());
        DatabaseQueue.News first = queue.look();
        signer = first.signer();
        keys = first.keys();
        publish(first);
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new CepConnection(this, server, link, nowNanos);
    }

    /** Signs and announces whatever has changed in the database, in this process or another. */
    public void poll() {
        if (!polling) {
            polling = true;
            server.amendments().store();
            queue.submit(() -> true, _ -> polling = false, problem -> {
                polling = false;
                log.accept("cannot read the database: " + problem.getMessage());
            });
        }
    }

    /** Expires invitations, records the refusals that were only counted, and leaves no old page in the write-ahead log. */
    public void tidy() {
        if (!tidying) {
            tidying = true;
            queue.submit(
                    () -> {
                        database.expireInvitations();
                        server.refusals().summarise();
                        database.emptyLog();
                        return true;
                    },
                    _ -> tidying = false,
                    problem -> {
                        tidying = false;
                        log.accept("cannot write to the database: " + problem.getMessage());
                    });
        }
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

    /** The journals that have come since the last call, the oldest first. */
    public List<Handovers.Handover> takeHandovers() {
        return server.handovers().take();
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

    /** Asks a CEP what it has lately seen, and returns whether it is connected. {@code asker} hears nothing if the connection ends first. */
    public boolean askForTraffic(long cepId, BiConsumer<TrafficReport, Health> asker) {
        CepSession cep = subscribers.get(cepId);
        if (cep == null || !cep.isConnected()) {
            return false;
        }
        cep.askForTraffic(asker);
        return true;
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
        return knownDigests.contains(announcement.digest());
    }

    /** Learns from a directory that we signed but do not remember, which only happens after a restore. */
    void recover(Directory directory, Runnable done, Consumer<Problem> failed) {
        queue.submit(
                () -> database.atomically(() -> merge(directory)),
                changes -> {
                    knownDigests.add(directory.digest());
                    changes.forEach(change -> log.accept("a CEP holds a directory that the database lacks: " + change));
                    done.run();
                },
                failed);
    }

    /** A CEP has one subscription, its latest. */
    void subscribed(long cepId, CepSession cep) {
        CepSession earlier = subscribers.put(cepId, cep);
        if (earlier != null) {
            earlier.close();
        }
    }

    private List<String> merge(Directory directory) {
        List<String> changes = database.remembers(directory.digest()) ? List.of() : Merger.merge(database, directory);
        if (!changes.isEmpty()) {
            database.audit()
                    .append(Change.of(
                            "recovery", "merged a directory that a CEP had kept", changes.toArray(String[]::new)));
        }
        return changes;
    }

    private void publish(DatabaseQueue.News news) {
        if (!news.signer().identity().equals(signer.identity())) {
            signer = news.signer();
            log.accept("signing with the " + signer.identity().algorithm() + " key "
                    + signer.identity().fingerprint());
        }
        keys = news.keys();
        for (Directory directory : news.directories()) {
            SignedDirectory signed = SignedDirectory.sign(directory, signer);
            knownDigests.add(signed.digest());
            publishedDirectory(directory.bus()).ifPresent(earlier -> earlier.replace(signed));
            PublishedDirectory published =
                    publishedDirectories.computeIfAbsent(directory.bus(), _ -> new PublishedDirectory(signed));
            log.accept("bus " + directory.bus() + " is at directory " + signed.serial() + " with "
                    + directory.bindings().size() + " CEPs");
            subscribers.values().stream()
                    .filter(cep -> cep.isConnected() && cep.publishedDirectory().equals(published))
                    .forEach(CepSession::announce);
        }
    }
}
