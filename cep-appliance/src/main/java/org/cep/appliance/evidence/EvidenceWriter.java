package org.cep.appliance.evidence;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.cep.core.alarm.Alarm;
import org.cep.core.directory.Announcement;
import org.cep.core.keys.Attestation;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.file.StateDirectory;
import org.jspecify.annotations.Nullable;

/** Stores attestations on a thread of its own, which starts with the first. While the disk fails they wait in memory. */
public final class EvidenceWriter implements Consumer<Attestation> {
    static final int MAX_WAITING = 512;

    /** What the directories of those that wait may add to the heap, beyond the first. */
    private static final long MAX_WAITING_BYTES = 2 << 20;

    private static final long RETRY_NANOS = 1_000_000_000;

    private final StateDirectory folder;
    private final Deque<Attestation> waiting = new ArrayDeque<>();
    private @Nullable Thread thread;
    private @Nullable String trouble;
    private long lost;

    public EvidenceWriter(Path state) {
        folder = EvidenceStore.folderIn(state);
    }

    @Override
    public synchronized void accept(Attestation attestation) {
        waiting.add(attestation);
        if (waiting.size() > MAX_WAITING || laterDirectoryBytes() > MAX_WAITING_BYTES) {
            waiting.removeLast();
            lost++;
        }
        if (thread == null) {
            thread = Thread.ofPlatform().name("evidence").daemon().start(this::keepWriting);
        }
        LockSupport.unpark(thread);
    }

    /** Stands while anything is unwritten because of a fault, or was lost. */
    public synchronized Optional<Alarm> alarm() {
        if (trouble == null && lost == 0) {
            return Optional.empty();
        }
        return Optional.of(new Alarm(
                Alarm.Kind.EVIDENCE_UNWRITABLE,
                Objects.requireNonNullElse(trouble, "the disk is too slow")
                        + (lost == 0 ? "" : "; key statements lost: " + lost)));
    }

    private long laterDirectoryBytes() {
        return waiting.stream()
                .map(attestation -> attestation.directory().announcement())
                .distinct()
                .skip(1)
                .mapToLong(Announcement::length)
                .sum();
    }

    private void keepWriting() {
        EvidenceStore store = null;
        while (true) {
            try {
                for (Attestation next; (next = next()) != null; written()) {
                    store = store == null ? new EvidenceStore(folder, EvidenceStore.LIMIT_BYTES) : store;
                    store.keep(next);
                }
            } catch (IOException | UncheckedIOException | DirectoryIteratorException | Problem e) {
                store = null;
                failed(Failures.describe(e));
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }

    private synchronized @Nullable Attestation next() {
        return waiting.peek();
    }

    private synchronized void written() {
        waiting.remove();
        trouble = null;
        lost = waiting.isEmpty() ? 0 : lost;
    }

    private synchronized void failed(String why) {
        trouble = why;
    }
}
