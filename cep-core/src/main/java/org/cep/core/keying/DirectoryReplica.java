package org.cep.core.keying;

import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Message;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** This CEP's copy of its bus's directory. It only ever moves forwards. */
final class DirectoryReplica {
    private final LocalCep self;
    private final LongConsumer changed;
    private SignedDirectory current;
    private @Nullable SignedDirectory previous;
    private @Nullable Announcement refused;

    DirectoryReplica(LocalCep self, SignedDirectory stored, LongConsumer changed) {
        this.self = self;
        this.current = stored;
        this.changed = changed;
    }

    Algorithms algorithms() {
        return self.algorithms();
    }

    SignedDirectory current() {
        return current;
    }

    Directory directory() {
        return current.directory();
    }

    /** The key that signed the directory. Its chain was checked when the directory was taken or read. */
    AuthorityKey authorityKey() {
        List<Succession> chain = directory().successions();
        return new AuthorityKey(
                chain.size(),
                chain.isEmpty()
                        ? self.membership().authority()
                        : chain.getLast().successor());
    }

    Optional<Alarm> alarm() {
        return Optional.ofNullable(refused)
                .map(bad -> new Alarm(
                        Alarm.Kind.DIRECTORY_REFUSED,
                        "directory " + bad.serial() + " undoes an enrolment, a revocation or a rotation in directory "
                                + current.serial() + "; was the authority restored from a backup?"));
    }

    /** A way in for directories; {@code mayFetch} keeps many announcers from each sending the same one. */
    DirectoryExchange.Store directoryStore(LongPredicate mayFetch) {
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
            public boolean wants(Announcement announcement, long nowNanos) {
                return isNews(announcement) && mayFetch.test(nowNanos);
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
        changed.accept(nowNanos);
    }
}
