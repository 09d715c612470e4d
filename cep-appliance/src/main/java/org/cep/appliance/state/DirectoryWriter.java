package org.cep.appliance.state;

import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.cep.core.alarm.Alarm;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** Stores directories on a thread of its own, so that a slow or full disk holds up nothing, and keeps trying. */
public final class DirectoryWriter implements Consumer<SignedDirectory> {
    private static final long RETRY_NANOS = 1_000_000_000;

    private final AtomicReference<@Nullable SignedDirectory> unwritten = new AtomicReference<>();
    private final Thread thread;
    private volatile @Nullable String trouble;

    public DirectoryWriter(CepState state) {
        thread = Thread.ofPlatform().name("state").daemon().start(() -> keepWriting(state));
    }

    @Override
    public void accept(SignedDirectory directory) {
        unwritten.set(directory);
        LockSupport.unpark(thread);
    }

    public Optional<Alarm> alarm() {
        return Optional.ofNullable(trouble).map(why -> new Alarm(Alarm.Kind.STATE_UNWRITABLE, why));
    }

    private void keepWriting(CepState state) {
        while (true) {
            SignedDirectory directory = unwritten.get();
            if (directory != null) {
                try {
                    state.store(directory);
                    unwritten.compareAndSet(directory, null);
                    trouble = null;
                } catch (Problem | UncheckedIOException e) {
                    trouble = Failures.describe(e);
                }
            }
            LockSupport.parkNanos(RETRY_NANOS);
        }
    }
}
