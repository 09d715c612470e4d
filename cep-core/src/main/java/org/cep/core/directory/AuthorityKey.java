package org.cep.core.directory;

import java.util.List;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.Problem;

/** A key that is trusted to sign directories, and its place among the authority's keys. */
public record AuthorityKey(int generation, Identity identity) {
    /** The last key of a chain, checked link by link from the one that is trusted. */
    public static AuthorityKey trace(Identity trusted, List<Succession> chain, Algorithms algorithms) {
        AuthorityKey key = new AuthorityKey(0, trusted);
        for (Succession link : chain) {
            if (link.retired().equals(key.identity)) {
                key = new AuthorityKey(link.generation() - 1, key.identity).after(link, algorithms);
            } else if (link.successor().equals(key.identity)) {
                key = new AuthorityKey(link.generation(), key.identity);
            }
        }
        return key;
    }

    /** The successor, if this key named it. */
    public AuthorityKey after(Succession succession, Algorithms algorithms) {
        if (succession.generation() != generation + 1
                || !succession.retired().equals(identity)
                || !identity.signed(succession.toBeSigned(), succession.signature(), algorithms)) {
            throw new Problem("key " + succession.generation() + " was not named by our authority");
        }
        return new AuthorityKey(succession.generation(), succession.successor());
    }
}
