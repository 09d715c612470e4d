package org.cep.appliance.run;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.cep.appliance.kernel.HandOver;
import org.cep.appliance.port.ArrivalClock;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.appliance.tuning.JvmThreads;
import org.cep.appliance.tuning.RealTimeBudget;
import org.cep.appliance.tuning.ThreadCores;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rules;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.datapath.Direction;
import org.cep.core.datapath.Inbound;
import org.cep.core.datapath.Outbound;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.datapath.Snapshots;
import org.cep.core.datapath.VerdictCounts;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.Frame;
import org.cep.host.linux.KernelClock;
import org.jspecify.annotations.Nullable;

/**
 * Sends made-up frames through the real ports' code and a bridge with throwaway keys, on the loopback interface, until
 * the JIT has compiled the path. It takes every kind of frame and fault in turn, so that none is a surprise later.
 */
final class WarmUp implements AutoCloseable {
    private static final int ROUNDS = 6_000;
    private static final int ROUNDS_PER_KEY = 500;

    /** Signing is a thousand times slower, and its loops grow hot within a few frames. */
    private static final int SIGNED_ROUNDS = 150;

    /** Where the process sees only the odd frame: enough to load the classes and leave the interpreter. */
    private static final int BRIEF_ROUNDS = 200;

    private static final int ENCORE_ROUNDS = 200;
    private static final int SIGNED_ENCORE_ROUNDS = 10;

    /** A compiler that is idle once may only have dropped its queue, which the next frames fill again. */
    private static final int IDLE_ENCORES = 3;

    private static final long PAUSE_NANOS = 20_000_000;
    private static final long ENCORE_LIMIT_NANOS = 8_000_000_000L;
    private static final long LIMIT_NANOS = 15_000_000_000L;

    private static final long PEER = Ports.WARM_UP_SOURCE + 1;

    private final Port loop;
    private final Rules operatorRules;
    private final SecureRandom random = new SecureRandom();
    private final Snapshots sender = new Snapshots();
    private final Snapshots receiver = new Snapshots();

    private final Outbound outbound;
    private final Inbound inbound;
    private final DataThread outboundThread;
    private final DataThread inboundThread;
    private final List<byte[]> frames = WarmUpFrames.between(Ports.WARM_UP_SOURCE, PEER);
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final HandOver handOver = HandOver.withoutKernel();
    private final WarmUpKeys keys = new WarmUpKeys(Ports.WARM_UP_SOURCE, PEER, handOver::sequence, random);
    private long deadlineNanos;
    private @Nullable FrameAlgorithm keyed;
    private final RealTimeBudget budget = new RealTimeBudget(0, KernelClock.rawNanos());

    private int round;
    private int rekeys;

    WarmUp(Port loop, Rules operatorRules) {
        this.loop = loop;
        this.operatorRules = operatorRules;
        outbound = new Outbound(sender, loop, new SignatureQueue(Runnable::run, loop::wake), handOver, random);

        inbound = new Inbound(receiver, loop, new SignatureQueue(Runnable::run, loop::wake), handOver);
        outboundThread = dataThread(outbound);
        inboundThread = dataThread(inbound);
    }

    private DataThread dataThread(Direction direction) {
        var lanes = List.of(new ForwardingLoop.Lane(direction, new ArrivalClock()));
        return new DataThread(new ForwardingLoop(lanes, Duration.ZERO), loop.frameSource());
    }

    /** Returns how many frames came through sealed. */
    long perform(List<FrameAlgorithm> algorithms, Predicate<FrameAlgorithm> runsInKernel) {
        deadlineNanos = System.nanoTime() + LIMIT_NANOS;
        for (FrameAlgorithm algorithm : algorithms) {
            if (runsInKernel.test(algorithm)) {
                play(algorithm, BRIEF_ROUNDS);
                continue;
            }
            boolean signs = algorithm.signature() != null;
            play(algorithm, signs ? SIGNED_ROUNDS : ROUNDS);
            outlastCompiler(algorithm, signs ? SIGNED_ENCORE_ROUNDS : ENCORE_ROUNDS);
        }
        return inbound.counts().count(Passed.OPENED);
    }

    /** Sends each kind of frame once more. Returns how many came through sealed. */
    long repeat(FrameAlgorithm algorithm) {
        deadlineNanos = System.nanoTime() + LIMIT_NANOS;
        long before = inbound.counts().count(Passed.OPENED);
        play(algorithm, frames.size());
        return inbound.counts().count(Passed.OPENED) - before;
    }

    /** Closes the port. */
    @Override
    public void close() {
        loop.close();
    }

    private void play(FrameAlgorithm algorithm, int rounds) {
        for (int end = round + rounds; round < end && System.nanoTime() - deadlineNanos < 0; round++) {
            if (round % ROUNDS_PER_KEY == 0 || !algorithm.equals(keyed)) {
                rekey(algorithm);
            }
            carry(frames.get(round % frames.size()), round % 61 == 0);
            turnWithNoFrame(outboundThread);
        }
    }

    /**
     * A compiler that is still at work when the frames come takes a core from them. It drops the methods that are no
     * longer being called, so it gets a few frames between pauses.
     */
    private void outlastCompiler(FrameAlgorithm algorithm, int rounds) {
        long start = System.nanoTime();
        for (int idle = 0; idle < IDLE_ENCORES && System.nanoTime() - start < ENCORE_LIMIT_NANOS; ) {
            LockSupport.parkNanos(PAUSE_NANOS);
            play(algorithm, rounds);
            idle = JvmThreads.isCompiling() ? 0 : idle + 1;
        }
    }

    private void carry(byte[] frame, boolean withFaults) {
        if (loop.send(frame, frame.length) && passes(outboundThread, outbound.counts())) {
            if (withFaults) {
                // Takes the first envelope off the loop, and offers it altered.
                int length = take();
                buffer[Math.max(0, length - 1)] ^= 1;
                long now = KernelClock.rawNanos();
                inbound.process(buffer, length, now, now);
                drain();

                return;
            }
            if (passes(inboundThread, inbound.counts())) {
                take();
            }
        }
    }

    /** Turns a forwarding loop until its frame has a verdict. Returns whether the frame was sent on. */
    private boolean passes(DataThread thread, VerdictCounts counts) {
        long passed = counts.passed();
        long dropped = counts.dropped();
        while (counts.passed() == passed && counts.dropped() == dropped && System.nanoTime() - deadlineNanos < 0) {
            thread.turn(budget, ThreadCores.UNCHANGED);
        }
        return counts.passed() > passed;
    }

    private int take() {
        int length = 0;
        for (int attempt = 0; length <= 0 && attempt < 3; attempt++) {
            length = loop.receive(buffer);
        }
        return Math.max(0, length);
    }

    /** Discards what is left on the loop, and lets both forwarding loops find it empty. */
    private void drain() {
        do {
            loop.wake();
        } while (loop.receive(buffer) != 0);
        turnWithNoFrame(outboundThread);
        turnWithNoFrame(inboundThread);
    }

    /** Each frame is on the loop at once, so a thread never rests by itself. This one does, as it will before a lone trip. */
    private void turnWithNoFrame(DataThread thread) {
        loop.wake();
        thread.leave();
        thread.turn(budget, ThreadCores.UNCHANGED);
    }

    private void rekey(FrameAlgorithm algorithm) {
        keyed = algorithm;
        keys.renew(algorithm, sender, receiver, KernelClock.rawNanos());
        // The operator's rules might keep every frame from the ciphers, so they take turns with ours.
        Rules rules = ++rekeys % 2 == 0 ? operatorRules : Rules.of(List.of(Preset.PTP.rule()));
        sender.setRules(rules);
        receiver.setRules(rules);
    }
}
