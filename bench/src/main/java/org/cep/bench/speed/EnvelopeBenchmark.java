package org.cep.bench.speed;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.core.datapath.Inbound;
import org.cep.core.datapath.Outbound;
import org.cep.core.envelope.Passed;
import org.cep.core.wire.Problem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Takes SV frames through Outbound or Inbound, from each publisher in turn. An envelope opens only once, so each batch
 * for opening is sealed afresh, outside the timing.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public class EnvelopeBenchmark {
    private static final int MOST_PIECES = 5;
    private static final int LONGEST_PIECE = 1536;

    @Param("HMAC-SHA256")
    public String algorithm;

    @Param("1")
    public int publishers;

    private final byte[][] pieces = new byte[Allocation.BATCH * MOST_PIECES][LONGEST_PIECE];
    private final int[] lengths = new int[pieces.length];
    private final byte[][] frames = new byte[Allocation.BATCH][];
    private final Outbound[] sealers = new Outbound[Allocation.BATCH];
    private Inbound opener;
    private boolean opening;
    private int sealed;
    private long sealedNanos;
    private int delivered;

    @Setup(Level.Trial)
    public void exchangeKeys(BenchmarkParams run) {
        opening = run.getBenchmark().endsWith("open");
        KeyedPublishers star = new KeyedPublishers(publishers, algorithm, this::onBus, (_, _) -> onDevice());
        opener = star.subscriber.bridge().inbound();
        List<byte[]> streams = IntStream.range(0, publishers)
                .mapToObj(number ->
                        ProbeFrame.samples(star.devices.get(number), number, 1).with(0))
                .toList();
        Arrays.setAll(frames, n -> streams.get(n % publishers));
        Arrays.setAll(sealers, n -> star.publishers.get(n % publishers).bridge().outbound());
    }

    @Setup(Level.Invocation)
    public void prepareBatch() {
        sealed = 0;
        delivered = 0;
        if (opening) {
            sealBatch();
        }
    }

    @Benchmark
    @OperationsPerInvocation(Allocation.BATCH)
    public void seal(Allocation allocation) {
        allocation.beforeBatch();
        sealBatch();
        allocation.afterBatch();
    }

    @Benchmark
    @OperationsPerInvocation(Allocation.BATCH)
    public void open(Allocation allocation) {
        allocation.beforeBatch();
        // However slow the sealing was, no envelope is stale.
        long now = sealedNanos;
        for (int n = 0; n < sealed; n++) {
            if (opener.process(pieces[n], lengths[n], now, now) == Passed.HELD) {
                opener.idle(now);
            }
        }
        allocation.afterBatch();
    }

    /** Dropping frames would be quicker than carrying them. */
    @TearDown(Level.Invocation)
    public void checkBatch() {
        if (sealed < Allocation.BATCH || (opening && delivered != Allocation.BATCH)) {
            throw new Problem("of " + Allocation.BATCH + " frames, " + sealed + " envelopes were made and " + delivered
                    + " opened");
        }
    }

    private void sealBatch() {
        long now = System.nanoTime();
        sealedNanos = now;
        for (int n = 0; n < Allocation.BATCH; n++) {
            if (sealers[n].process(frames[n], frames[n].length, now, now) == Passed.HELD) {
                sealers[n].idle(now);
            }
        }
    }

    private boolean onBus(byte[] envelope, int length) {
        if (opening) {
            System.arraycopy(envelope, 0, pieces[sealed], 0, length);
            lengths[sealed] = length;
        }
        sealed++;
        return true;
    }

    private boolean onDevice() {
        delivered++;
        return true;
    }
}
