package org.cep.authority.station;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.server.Authority;
import org.cep.authority.server.Handovers.Handover;
import org.cep.authority.store.History;
import org.cep.host.net.ControlNetwork;

/**
 * Keeps the station's model and history up to date while the authority serves. One thread looks and another stores, so
 * alarms are raised and told even while the database is held up.
 */
public final class StationService implements AutoCloseable {
    private static final long LOOK_MILLIS = 1000;
    private static final long WRITE_MILLIS = 250;

    private record Taken(StationSnapshot snapshot, List<Handover> handovers, Instant now) {}

    private final Authority authority;
    private final ControlNetwork network;
    private final Consumer<Throwable> fault;
    private final StationModel model;
    private final HistoryWriter writer;
    private final List<Consumer<AlarmChange>> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService looking = thread("station");
    private final ScheduledExecutorService writing = thread("history");

    /** {@code history} must be of a connection that nobody else uses. */
    public StationService(
            Authority authority,
            ControlNetwork network,
            History history,
            Consumer<String> log,
            Consumer<Throwable> fault) {
        this.authority = authority;
        this.network = network;
        this.fault = fault;
        long acknowledgement = history.alarms().lastAcknowledgement();
        model = new StationModel(history, Instant.now(), System.nanoTime());
        writer = new HistoryWriter(model, history, acknowledgement, log);
    }

    /** The listener hears of every change in order, on one thread, which it must not hold up. Add it before the start. */
    public void listen(Consumer<AlarmChange> listener) {
        listeners.add(listener);
    }

    public void start() {
        every(looking, LOOK_MILLIS, this::look);
        every(writing, WRITE_MILLIS, () -> writer.write(Instant.now(), false));
    }

    /** For any thread but the control thread, which it waits for. Its alarms are up to a second behind its reports. */
    public StationSnapshot snapshot() {
        return model.complete(network.call(this::take));
    }

    @Override
    public void close() {
        looking.close();
        writing.close();
        writer.write(Instant.now(), true);
    }

    private void look() {
        Taken taken = network.call(() -> new Taken(take(), authority.takeHandovers(), Instant.now()));
        model.look(taken.snapshot, taken.handovers, taken.now)
                .forEach(change -> listeners.forEach(listener -> listener.accept(change)));
    }

    private StationSnapshot take() {
        return new StationSnapshot(authority.directories(), authority.presences(), System.nanoTime());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the task reports its own faults
    private void every(ScheduledExecutorService thread, long millis, Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                fault.accept(e);
            }
        };
        thread.scheduleWithFixedDelay(guarded, 0, millis, TimeUnit.MILLISECONDS);
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }
}
