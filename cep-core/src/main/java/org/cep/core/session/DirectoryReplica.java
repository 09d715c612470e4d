package org.cep.core.session;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Succession;
import org.cep.core.keys.LocalCep;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.RateLimit;
import org.jspecify.annotations.Nullable;

/** This CEP's copy of its bus's directory. It only ever moves forwards. */
public final class DirectoryReplica {
    /** Stands for the authority among the names of peers. */
    private static final String AUTHORITY = "the authority";

    private record Later(long serial, long sinceNanos) {}

    private final LocalCep self;
    private final LongConsumer changed;
    private final RateLimit peerFetches;
    private final RateLimit strangerFetches;

    // Those whose last heartbeat showed a later directory than ours.
    private final Map<String, Later> later = new LinkedHashMap<>();
    private long authorityAskedNanos;
    private SignedDirectory current;
    private @Nullable SignedDirectory previous;
    private @Nullable Announcement refused;

    public DirectoryReplica(LocalCep self, SignedDirectory stored, LongConsumer changed, long nowNanos) {
        peerFetches = new RateLimit(4, 2, nowNanos);
        strangerFetches = new RateLimit(4, 2, nowNanos);
        this.self = self;
        this.current = stored;
        this.changed = changed;
        authorityAskedNanos = nowNanos;
    }

    Algorithms algorithms() {
        return self.algorithms();
    }

    public SignedDirectory current() {
        return current;
    }

    public Directory directory() {
        return current.directory();
    }

    /** The key that signed the directory. Its chain was checked when the directory was taken or read. */
    public AuthorityKey authorityKey() {
        List<Succession> chain = directory().successions();
        return new AuthorityKey(
                chain.size(),
                chain.isEmpty()
                        ? self.membership().authority()
                        : chain.getLast().successor());
    }

    /** Takes note of the serial in an authenticated heartbeat. */
    public void heardOf(String from, long serial, long nowNanos) {
        later.compute(
                from,
                (_, earlier) -> serial <= current.serial()
                        ? null
                        : new Later(serial, earlier == null ? nowNanos : earlier.sinceNanos));
    }

    /** Likewise for the authority's answer. What it shows may have been so ever since the question before. */
    public void heardOfAuthority(long serial, long askedNanos) {
        heardOf(AUTHORITY, serial, authorityAskedNanos);
        authorityAskedNanos = askedNanos;
    }

    public Optional<Alarm> alarm(long nowNanos) {
        if (refused != null) {
            return Optional.of(new Alarm(
                    Alarm.Kind.DIRECTORY_REFUSED,
                    "directory " + refused.serial() + " undoes an enrolment, a revocation or a rotation in directory "
                            + current.serial() + "; was the authority restored from a backup?"));
        }
        return ahead(Timing.ALARM_NANOS, nowNanos)
                .map(name -> new Alarm(
                        Alarm.Kind.DIRECTORY_BEHIND, name + " has a later directory than " + current.serial()));
    }

    /**
     * A way in for directories. A budget keeps many announcers from each sending the same one, until we have been behind
     * for a moment.
     *
     * @param proven whether the other end has proved who it is
     */
    public DirectoryExchange.Store store(BooleanSupplier proven) {
        return store(now -> proven.getAsBoolean()
                ? peerFetches.admits(now) || ahead(Timing.PROMPT_NANOS, now).isPresent()
                : strangerFetches.admits(now));
    }

    /** For the authority, or whoever answers at its address. */
    public DirectoryExchange.Store storeWithNoBudget() {
        return store(_ -> true);
    }

    private DirectoryExchange.Store store(LongPredicate mayFetch) {
        return new DirectoryExchange.Store() {
            @Override
            public byte[] updateFrom(Bytes base) {
                return new Message.Update(
                                previous != null && previous.digest().equals(base)
                                        ? Delta.between(previous, current)
                                        : Delta.whole(current))
                        .encode();
            }

            @Override
            public Optional<SignedDirectory> held(String bus) {
                return Optional.of(current);
            }

            @Override
            public boolean wants(Announcement announcement) {
                return isNews(announcement);
            }

            @Override
            public boolean mayFetch(long nowNanos) {
                return mayFetch.test(nowNanos);
            }

            @Override
            public AuthorityKey trusted() {
                return authorityKey();
            }

            @Override
            public void take(SignedDirectory directory, long nowNanos) {
                adopt(directory, nowNanos);
            }
        };
    }

    /** Whether the authority says so. A peer's word raises the alarm too, but nothing checks it. */
    public boolean isSurelyBehind(long nowNanos) {
        Later heard = later.get(AUTHORITY);
        return refused == null && heard != null && nowNanos - heard.sinceNanos >= Timing.ALARM_NANOS;
    }

    /** One who has shown a later directory for this long. */
    private Optional<String> ahead(long nanos, long nowNanos) {
        return later.entrySet().stream()
                .filter(heard -> nowNanos - heard.getValue().sinceNanos >= nanos)
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private boolean isNews(Announcement announcement) {
        return announcement.bus().equals(directory().bus())
                && announcement.serial() > current.serial()
                && announcement.generation() >= current.announcement().generation()
                && (refused == null || !refused.digest().equals(announcement.digest()));
    }

    private void adopt(SignedDirectory offered, long nowNanos) {
        if (!isNews(offered.announcement())) {
            return;
        }
        if (!offered.directory().follows(directory())) {
            refused = offered.announcement();
            return;
        }
        previous = current;
        current = offered;
        refused = null;
        later.entrySet()
                .removeIf(heard -> heard.getValue().serial <= current.serial()
                        || !(heard.getKey().equals(AUTHORITY)
                                || directory().byName(heard.getKey()).isPresent()));
        changed.accept(nowNanos);
    }
}
