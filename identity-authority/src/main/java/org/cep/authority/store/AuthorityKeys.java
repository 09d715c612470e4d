package org.cep.authority.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.cep.authority.audit.AuditEntry;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Problem;

/**
 * The authority's private key, through rotations. The database says which key is in force, and that key is in one of two
 * files whenever the power fails.
 */
public record AuthorityKeys(AuthorityState home, Database database) {
    private static final String NEXT = "authority-next.key";

    /** The key that signs the database's directories. */
    public Signer current() {
        return database.atomically(() -> {
            List<Succession> chain = database.successions();
            Signer stored = home.signer();
            if (chain.isEmpty() && !isFirstKey(stored.identity())) {
                throw wrongKey();
            }
            if (chain.isEmpty() || chain.getLast().successor().equals(stored.identity())) {
                return stored;
            }
            return Optional.of(NEXT)
                    .filter(home.folder()::has)
                    .map(home::signer)
                    .filter(next -> next.identity().equals(chain.getLast().successor()))
                    .map(this::install)
                    .orElseThrow(this::wrongKey);
        });
    }

    /** The authority's first public key, from which every later one can be traced. */
    public Identity first() {
        List<Succession> chain = database.successions();
        return chain.isEmpty() ? current().identity() : chain.getFirst().retired();
    }

    /** Whether this is, or ever was, the authority's key. */
    boolean hasHad(Identity key) {
        return key.equals(first())
                || database.successions().stream()
                        .anyMatch(link -> link.successor().equals(key));
    }

    public void rotateTo(Signer next, Supplier<List<Directory>> buses) {
        database.atomically(() -> {
            int generation = database.successions().size() + 1;
            if (generation > Succession.MAX_GENERATION) {
                throw new Problem("an authority's key can be rotated " + Succession.MAX_GENERATION + " times");
            }
            Succession succession = Succession.sign(generation, current(), next.identity());
            home.folder().write(NEXT, next.encode().reveal());
            return buses.get().stream()
                    .map(bus -> database.put(bus.with(succession)))
                    .toList();
        });
        current();
    }

    /** Any bytes are a key, so a damaged file shows only against the fingerprint with which the audit log begins. */
    private boolean isFirstKey(Identity key) {
        return database.audit().after(0, 1).stream()
                .map(AuditEntry::change)
                .filter(first -> first.kind().equals("init") && first.summary().matches(".* key \\p{XDigit}+"))
                .allMatch(first -> first.summary().endsWith(key.fingerprint().toString()));
    }

    private Problem wrongKey() {
        return new Problem(home.folder().file(AuthorityState.KEY)
                + " is not the key that the database names; move it away, and restore the latest backup");
    }

    private Signer install(Signer next) {
        home.folder().write(AuthorityState.KEY, next.encode().reveal());
        home.folder().delete(NEXT);
        return next;
    }
}
