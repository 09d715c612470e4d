package org.cep.system.retrofit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.system.retrofit.ThreeBays.Flow;

/** Keeps every stream of the station flowing, and notes each frame that a subscriber misses, gets twice or gets altered. */
final class Traffic implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(10);

    /** How far publishers run ahead of the slowest subscriber, so that a busy machine overflows no queue. */
    private static final int WINDOW = 25;

    private record Reception(Flow flow, String ied) {}

    private final Map<String, Tap> taps = new HashMap<>();
    private final Map<Reception, Long> latest = new HashMap<>();
    private final Set<Reception> expected = new HashSet<>();
    private final List<String> faults = new ArrayList<>();
    private final Thread publisher = Thread.ofPlatform().daemon().unstarted(this::publish);
    private long sent;
    private boolean paused;
    private volatile boolean closed;

    /** Starts with each device straight on the switch. */
    Traffic(Lab lab) {
        ThreeBays.FLOWS.forEach(flow -> flow.subscribers().forEach(ied -> expected.add(new Reception(flow, ied))));
        ThreeBays.IEDS.forEach(ied -> plug(ied, lab.stranger(), false));
        publisher.start();
    }

    /** Moves a device's cable to its CEP between two frames. */
    void moveBehind(String ied, Box box) {
        Tap tap = box.device();
        pause(true);
        await("the frames on their way", () -> behind() == 0);
        plug(ied, tap, true);
        pause(false);
    }

    /** Lets so many more frames of each stream arrive, and checks that nothing has gone wrong so far. */
    void flow(int frames) {
        long target = sent() + frames;
        await(frames + " more frames", () -> sent - behind() >= target);
    }

    /** Waits until an IED has gone without a stream while many of its frames reached the others. */
    void awaitCutOff(Flow flow, String ied) {
        Reception reception = new Reception(flow, ied);
        await(ied + " to stop getting " + flow.name(), () -> sent - latest.getOrDefault(reception, 0L) > 2 * WINDOW);
    }

    synchronized long latest(Flow flow, String ied) {
        return latest.getOrDefault(new Reception(flow, ied), 0L);
    }

    synchronized void release(Flow flow, String ied) {
        expected.remove(new Reception(flow, ied));
    }

    synchronized long sent() {
        return sent;
    }

    @Override
    public void close() {
        closed = true;
        Await.until("the publishers to stop", () -> !publisher.isAlive());
    }

    private void await(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            synchronized (this) {
                assertThat(faults).isEmpty();
                return condition.getAsBoolean();
            }
        });
    }

    private synchronized void pause(boolean on) {
        paused = on;
    }

    private synchronized void plug(String ied, Tap tap, boolean behindCep) {
        long before = sent;
        taps.put(ied, tap);
        tap.listen((frame, length, _) -> ThreeBays.FLOWS.forEach(flow -> flow.number(frame, length)
                // The CEP was listening before the cable moved, and may still be passing those frames on.
                .filter(number -> number > before)
                .ifPresent(number ->
                        arrived(tap, new Reception(flow, ied), number, Arrays.copyOf(frame, length), behindCep))));
    }

    private synchronized void arrived(Tap tap, Reception reception, long number, byte[] frame, boolean behindCep) {
        if (!tap.equals(taps.get(reception.ied))) {
            return;
        }
        long previous = latest.getOrDefault(reception, 0L);
        latest.put(reception, number);
        byte[] original = reception.flow.frame(number);
        // With no CEP to remove it, a readable envelope follows the frame.
        boolean intact = Arrays.equals(original, behindCep ? frame : Arrays.copyOf(frame, original.length));
        if (expected.contains(reception) && (number != previous + 1 || !intact) && faults.size() < 20) {
            faults.add("%s got frame %d of %s after %d%s"
                    .formatted(reception.ied, number, reception.flow.name(), previous, intact ? "" : ", altered"));
        }
    }

    private long behind() {
        return sent
                - expected.stream()
                        .mapToLong(reception -> latest.getOrDefault(reception, 0L))
                        .min()
                        .orElseThrow();
    }

    private void publish() {
        while (!closed) {
            synchronized (this) {
                if (!paused && behind() < WINDOW) {
                    sent++;
                    ThreeBays.FLOWS.forEach(
                            flow -> requireNonNull(taps.get(flow.publisher())).send(flow.frame(sent)));
                }
            }
            Await.pause(PERIOD);
        }
    }
}
