package org.cep.core.control;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.cep.core.control.Message.Announce;
import org.cep.core.control.Message.Successor;
import org.cep.core.control.Message.Update;
import org.cep.core.control.Message.Want;
import org.cep.core.control.Message.WantSuccessor;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Moves directories over one connection, either way: announce, want, update. A directory carries its own signature,
 * so this may run before the other end has proved who it is.
 */
public final class DirectoryExchange {
    /** Where directories come from and go to. */
    public interface Store {
        /** The encoded Update for one who holds the directory with this digest. Many may be sent the same array. */
        byte[] updateFrom(Bytes base);

        /** The directory of this bus that is held now. */
        Optional<SignedDirectory> held(String bus);

        /** Whether the announced directory would be news. Its signature has not been checked yet. */
        boolean wants(Announcement announcement);

        /** Whether a directory that is wanted, and whose signature holds, may be fetched now. */
        default boolean mayFetch(long nowNanos) {
            return true;
        }

        /** The authority's latest key, as far as is known here. */
        AuthorityKey trusted();

        void take(SignedDirectory directory, long nowNanos);
    }

    private final Link link;
    private final Store directoryStore;
    private final Algorithms algorithms;
    private int wantsAllowed;
    private String announcedBus = "";
    private int successorsSent;
    // A later key than the shelf's, which is trusted on this connection until the directory that has it is taken.
    private @Nullable AuthorityKey learnt;
    private @Nullable Announcement unverified;
    private boolean fetching;
    private long askedNanos;
    private @Nullable Announcement latest;
    private @Nullable LongConsumer parked;

    public DirectoryExchange(Link link, Store directoryStore, Algorithms algorithms) {
        this.algorithms = algorithms;
        this.link = link;
        this.directoryStore = directoryStore;
    }

    public void announce(Announcement announcement) {
        // One for this directory, and spares for a delta whose base has changed by the time that it arrives.
        wantsAllowed = 3;
        announcedBus = announcement.bus();
        link.send(new Announce(announcement).encode());
    }

    /** Runs this now, or once the directory that is on its way has come. */
    public void whenSettled(LongConsumer action, long nowNanos) {
        if (parked != null) {
            throw new Problem("a second request came before the first was answered");
        }
        if (fetching) {
            parked = action;
        } else {
            action.accept(nowNanos);
        }
    }

    /** Throws a {@code Problem} if the other end has kept us waiting for a directory, so that a new connection asks again. */
    public void checkDeadline(long nowNanos) {
        if (fetching && nowNanos - askedNanos > Timing.SILENCE_NANOS) {
            throw new Problem("the directory that was announced did not come");
        }
    }

    /** Returns false if the message is about something else. */
    public boolean handle(Message message, long nowNanos) {
        switch (message) {
            case Announce(Announcement announcement) -> consider(announcement, nowNanos);
            case Want(Bytes base)
            when wantsAllowed > 0 -> {
                wantsAllowed--;
                link.send(directoryStore.updateFrom(base));
            }
            case WantSuccessor(int generation)
            when wantsAllowed > 0 && generation > successorsSent -> introduce(generation);
            case Successor(Succession succession)
            when unverified != null -> {
                // Another connection may have brought this key meanwhile.
                learnt = succession.generation() > directoryStore.trusted().generation()
                        ? key().after(succession, algorithms)
                        : learnt;
                pursue(requireNonNull(unverified), nowNanos);
                resume(nowNanos);
            }
            case Update(Delta delta) when fetching && unverified == null -> apply(delta, nowNanos);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void consider(Announcement announcement, long nowNanos) {
        latest = fetching ? announcement : null;
        if (!fetching && directoryStore.wants(announcement)) {
            pursue(announcement, nowNanos);
        }
    }

    /** Asks for the next key on the way to the announcement's, and in the end for its directory. */
    private void pursue(Announcement announcement, long nowNanos) {
        fetching = true;
        askedNanos = nowNanos;
        unverified = announcement.generation() > key().generation() ? announcement : null;
        if (unverified != null) {
            link.send(new WantSuccessor(key().generation() + 1).encode());
            return;
        }
        announcement.verify(key(), algorithms);
        fetching = directoryStore.mayFetch(nowNanos);
        if (!fetching) {
            return;
        }
        // The answer may be a later and larger directory than the one announced.
        link.allow(Link.STRANGER_LIMIT + 2 * Math.clamp(announcement.length(), 0, Directory.MAX_BYTES));
        link.send(new Want(directoryStore
                        .held(announcement.bus())
                        .map(SignedDirectory::digest)
                        .orElse(Bytes.EMPTY))
                .encode());
    }

    private void introduce(int generation) {
        List<Succession> chain = directoryStore
                .held(announcedBus)
                .map(held -> held.directory().successions())
                .orElse(List.of());
        if (generation > chain.size()) {
            throw new Problem("the authority has no key " + generation);
        }
        successorsSent = generation;
        link.send(new Successor(chain.get(generation - 1)).encode());
    }

    private AuthorityKey key() {
        AuthorityKey trusted = directoryStore.trusted();
        return learnt != null && learnt.generation() > trusted.generation() ? learnt : trusted;
    }

    private void apply(Delta delta, long nowNanos) {
        fetching = false;

        Optional<SignedDirectory> base = directoryStore
                .held(delta.announcement().bus())
                .filter(held -> held.digest().equals(delta.base()));
        if (delta.announcement().generation() == key().generation()
                && (base.isPresent() || delta.base().length() == 0)) {
            delta.announcement().verify(key(), algorithms);
            directoryStore.take(
                    delta.applyTo(base.<Map<String, Bytes>>map(
                                    held -> held.directory().entries())
                            .orElse(Map.of())),
                    nowNanos);
        } else if (latest == null) {
            // Meanwhile another connection changed what we hold, or the authority its key.
            latest = delta.announcement();
        }
        if (latest != null) {
            consider(latest, nowNanos);
        }
        resume(nowNanos);
    }

    private void resume(long nowNanos) {
        LongConsumer action = parked;
        if (action != null && !fetching) {
            parked = null;
            action.accept(nowNanos);
        }
    }
}
