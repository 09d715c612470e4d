package org.cep.core.control;

import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.cep.core.control.Message.Announce;
import org.cep.core.control.Message.Update;
import org.cep.core.control.Message.Want;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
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
    public interface Shelf {
        /** What to send to one who holds the directory with this digest. */
        Delta deltaFrom(Bytes base);

        /** The directory of this bus that is held now. */
        Optional<SignedDirectory> held(String bus);

        /** Whether the announced directory would be news. Its signature has not been checked yet. */
        boolean wants(Announcement announcement, long nowNanos);

        /** Throws a {@code Problem} unless the authority signed this. */
        void verify(Announcement announcement);

        void take(SignedDirectory directory, long nowNanos);
    }

    private final Link link;
    private final Shelf shelf;
    private int wantsAllowed;
    private boolean fetching;
    private @Nullable Announcement latest;
    private @Nullable LongConsumer parked;

    public DirectoryExchange(Link link, Shelf shelf) {
        this.link = link;
        this.shelf = shelf;
    }

    public void announce(Announcement announcement) {
        // One for this directory, and spares for a delta whose base has changed by the time that it arrives.
        wantsAllowed = 3;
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

    /** Returns false if the message is about something else. */
    public boolean handle(Message message, long nowNanos) {
        switch (message) {
            case Announce(Announcement announcement) -> consider(announcement, nowNanos);
            case Want(Bytes base)
            when wantsAllowed > 0 -> {
                wantsAllowed--;
                link.send(new Update(shelf.deltaFrom(base)).encode());
            }
            case Update(Delta delta) when fetching -> apply(delta, nowNanos);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void consider(Announcement announcement, long nowNanos) {
        latest = fetching ? announcement : null;
        if (!fetching && shelf.wants(announcement, nowNanos)) {
            shelf.verify(announcement);
            fetching = true;
            // The answer may be a later and larger directory than the one announced.
            link.allow(Link.STRANGER_LIMIT + 2 * Math.clamp(announcement.length(), 0, Directory.MAX_BYTES));
            link.send(new Want(shelf.held(announcement.bus())
                            .map(SignedDirectory::digest)
                            .orElse(Bytes.EMPTY))
                    .encode());
        }
    }

    private void apply(Delta delta, long nowNanos) {
        fetching = false;
        shelf.verify(delta.announcement());
        Optional<SignedDirectory> base = shelf.held(delta.announcement().bus())
                .filter(held -> held.digest().equals(delta.base()));
        if (base.isPresent() || delta.base().length() == 0) {
            shelf.take(
                    delta.applyTo(base.<Map<String, Bytes>>map(
                                    held -> held.directory().entries())
                            .orElse(Map.of())),
                    nowNanos);
        } else if (latest == null) {
            // Another connection changed what we hold meanwhile.
            latest = delta.announcement();
        }
        if (latest != null) {
            consider(latest, nowNanos);
        }
        LongConsumer action = parked;
        if (action != null && !fetching) {
            parked = null;
            action.accept(nowNanos);
        }
    }
}
