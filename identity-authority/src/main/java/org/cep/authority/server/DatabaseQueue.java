package org.cep.authority.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Problem;

/**
 * The control thread's only way to the database, which another process or a slow disk may hold up for longer than a
 * heartbeat can wait. Work runs in order on the database's thread, and its outcome comes back on the control thread.
 */
final class DatabaseQueue {
    static final int MAX_WAITING = 4096;

    /**
     * What a look at the database found.
     *
     * @param keys every public key that the authority has had, the signer's last
     * @param directories those that have changed since the look before
     */
    record News(Signer signer, List<Identity> keys, List<Directory> directories) {}

    private final Database database;
    private final Supplier<Signer> keyInForce;
    private final Authority.Threads threads;
    private final Consumer<News> publish;
    private int waiting;

    // For the database's thread.
    private final Map<String, Long> serials = new HashMap<>();
    private Signer signer;
    private List<Identity> keys;

    DatabaseQueue(Database database, Supplier<Signer> keyInForce, Authority.Threads threads, Consumer<News> publish) {
        this.database = database;
        this.keyInForce = keyInForce;
        this.threads = threads;
        this.publish = publish;
        signer = keyInForce.get();
        keys = List.of(signer.identity());
    }

    /** Whatever the work or another process has changed is published before {@code done} hears of the result. */
    <T> void submit(Supplier<T> work, Consumer<T> done, Consumer<Problem> failed) {
        if (waiting >= MAX_WAITING) {
            failed.accept(new Problem("the authority's database is busy"));
            return;
        }
        waiting++;
        threads.database().execute(() -> {
            Runnable outcome = attempt(work, done, failed);
            threads.control().execute(() -> {
                waiting--;
                outcome.run();
            });
        });
    }

    /** For the database's thread, or before it has any work. */
    News look() {
        // One moment, so that every directory is of the same key.
        List<Directory> stored = database.snapshot(() -> database.serials().entrySet().stream()
                .filter(bus -> bus.getValue() > serials.getOrDefault(bus.getKey(), -1L))
                .map(bus -> database.directory(bus.getKey()))
                .toList());
        List<Directory> changed = stored.stream()
                .filter(directory -> canSign(directory.successions()))
                .toList();
        changed.forEach(directory -> serials.put(directory.bus(), directory.serial()));
        return new News(signer, keys, changed);
    }

    private <T> Runnable attempt(Supplier<T> work, Consumer<T> done, Consumer<Problem> failed) {
        try {
            T result = work.get();
            News news = look();
            return () -> {
                publish.accept(news);
                done.accept(result);
            };
        } catch (Problem problem) {
            return () -> failed.accept(problem);
        } catch (RuntimeException fault) {
            return () -> {
                failed.accept(new Problem("the authority has an internal error"));
                throw fault;
            };
        }
    }

    /** Takes up the key that ends this chain. That fails only if it has been rotated again already. */
    private boolean canSign(List<Succession> chain) {
        if (chain.isEmpty()) {
            return keys.size() == 1;
        }
        if (!chain.getLast().successor().equals(signer.identity())) {
            signer = keyInForce.get();
        }
        keys = Stream.concat(chain.stream().map(Succession::retired), Stream.of(signer.identity()))
                .toList();
        return chain.getLast().successor().equals(signer.identity());
    }
}
