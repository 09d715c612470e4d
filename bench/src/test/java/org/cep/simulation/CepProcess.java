package org.cep.simulation;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.cep.core.bypass.Action;
import org.cep.core.bypass.Field;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Preset;
import org.cep.core.bypass.Rule;
import org.cep.core.bypass.Rules;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.Direction;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.datapath.VerdictCounts;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Seal;
import org.cep.core.envelope.Verdict;
import org.cep.core.keying.Keying;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.KeyStatus;
import org.cep.core.keys.LocalCep;
import org.cep.core.table.Source;
import org.jspecify.annotations.Nullable;

/** One run of the appliance: the real control plane and bridge, wired as {@code cep run} wires them. */
final class CepProcess {
    private static final long IDLE_PERIOD = 200 * MILLI;
    private static final Rules RULES = Rules.of(List.of(
            Preset.PTP.rule(),
            new Rule("banned", Rule.BOTH_SIDES, Action.DROP, Match.is(Field.ETHERTYPE, Flow.BANNED))));

    final Cep cep;
    final ProcessRun run;
    final History<Directory> directory;
    final Map<Flow, SentFrame> lastSent = new HashMap<>();
    final List<ObservedKey.Copy> keyCopies = new ArrayList<>();

    /** How many of the frames that it was handed were forged by an insider. */
    int forgeries;

    private final Simulation simulation;
    private final Algorithms algorithms;
    private final Bridge bridge;
    private final Keying keying;
    private final Worker signer = new Worker();
    private final Worker verifier = new Worker();
    private long taken;
    private long delivered;

    CepProcess(Simulation simulation, Cep cep) {
        this.simulation = simulation;
        this.cep = cep;
        SeededRandom random = simulation.random;
        run = new ProcessRun(simulation.clock, random, cep.host);
        directory = new History<>(run.started, cep.stored.directory());
        algorithms = simulation.keys.watch(simulation.algorithms, this);
        bridge = Bridge.between(
                this::toDevice,
                this::toBus,
                new SignatureQueue(signer, () -> wake(true)),
                new SignatureQueue(verifier, () -> wake(false)),
                random);
        bridge.snapshots().setRules(RULES);
        bridge.snapshots().setBusPort(1500, 0x0200_0000_0100L + cep.host.index);
        keying = new Keying(
                new LocalCep(cep.membership, cep.signer, cep.host.endpoint, algorithms, random, random.nextLong()),
                cep.stored,
                cep.configuration.latest().protection(algorithms),
                Socket.dialer(simulation, run),
                bridge.output(this::store),
                run.nanos());
        if (cep.nextSigner != null) {
            keying.rotateTo(cep.nextSigner);
        }
        cep.host.listener = keying;
        run.every(Timing.TICK_NANOS, this::tick);
        run.every(IDLE_PERIOD, this::idle);
    }

    KeyingStatus status() {
        return keying.status(run.nanos());
    }

    void reconfigure(Configuration configuration) {
        keying.reconfigure(configuration.protection(algorithms), run.nanos());
    }

    void rotateTo(Signer next) {
        keying.rotateTo(next);
    }

    /** The keys from this publisher that its table has now. */
    List<OpeningKey> keysFrom(Cep publisher) {
        return bridge.snapshots().table().source(publisher.bay.device.bits()) instanceof Source.Remote remote
                        && remote.cepId() == publisher.cepId
                ? remote.keys()
                : List.of();
    }

    /** What it seals multicast outside the policy with. */
    @Nullable
    Seal multicastSeal() {
        return bridge.snapshots().table().multicast().seal();
    }

    /** How many keys it has a use for, once the data threads have closed those that were retired. */
    long keysInUse() {
        idle();
        return status().keys().stream().filter(KeyStatus::own).count()
                + simulation.ceps.stream()
                        .mapToInt(publisher -> keysFrom(publisher).size())
                        .sum();
    }

    /** What status says is the most by which a frame from this peer can be late. */
    long delayLimit(Cep peer) {
        return status().peers().stream()
                .filter(each -> each.name().equals(peer.bay.name))
                .mapToLong(KeyingStatus.PeerStatus::delayLimitNanos)
                .findAny()
                .orElse(0);
    }

    boolean knows(Cep other) {
        return directory.latest().byCepId(other.cepId).isPresent();
    }

    void fromDevice(SentFrame sent) {
        taken++;
        sent.verdict = process(bridge.outbound(), sent.bytes);
        simulation.clock.note(() -> sent + ": " + sent.verdict);
        simulation.clock.require(
                sent.verdict != Passed.HELD || sent.flow.target() != null || signer.isBusy(), () -> sent + " waits");
    }

    Verdict fromBus(byte[] frame) {
        return process(bridge.inbound(), frame);
    }

    /** To be called once no frame has come for a while. */
    void requireEveryFrameCounted() {
        VerdictCounts out = bridge.outbound().counts();
        simulation.clock.require(
                out.passed() + out.dropped() == taken,
                () -> this + " took " + taken + " frames, and counted " + (out.passed() + out.dropped()));
        simulation.clock.require(
                bridge.inbound().counts().passed() == delivered, () -> this + " miscounted what it delivered");
        simulation.clock.require(
                bridge.count(Drop.BAD_SUBSCRIBER_TAG) <= forgeries,
                () -> this + " blames an insider, and there is none");
    }

    private Verdict process(Direction direction, byte[] frame) {
        Verdict verdict = direction.process(frame.clone(), frame.length, run.nanos(), run.nanos());
        simulation.clock.require(direction.counts().count(verdict) > 0, () -> this + " did not count " + verdict);
        return verdict;
    }

    private void idle() {
        bridge.outbound().idle(run.nanos());
        bridge.inbound().idle(run.nanos());
    }

    private void tick() {
        keying.tick(run.nanos());
        bridge.outbound().takeMiss().ifPresent(device -> keying.resolve(device, run.nanos()));
    }

    private void wake(boolean outbound) {
        run.after(
                simulation.random.between(0, 100 * MICRO),
                () -> (outbound ? bridge.outbound() : bridge.inbound()).idle(run.nanos()));
    }

    private void store(SignedDirectory next) {
        simulation.clock.note(() -> this + " adopts directory " + next.serial());
        simulation.clock.require(next.serial() > directory.latest().serial(), () -> this + " took an older directory");
        directory.add(simulation.clock.now(), next.directory());
        run.after(simulation.random.spread(MILLI, simulation.diskLag), () -> cep.store(next));
    }

    private boolean toDevice(byte[] frame, int length) {
        delivered++;
        simulation.deliveries.delivered(this, Arrays.copyOf(frame, length));
        return true;
    }

    private boolean toBus(byte[] frame, int length) {
        simulation.bus.send(this, Arrays.copyOf(frame, length));
        return true;
    }

    @Override
    public String toString() {
        return cep.toString();
    }

    /** Does one job at a time, in order, and takes its time. */
    private final class Worker implements Executor {
        private long freeAt;

        @Override
        public void execute(Runnable job) {
            freeAt = Math.max(freeAt, simulation.clock.now()) + simulation.random.spread(100 * MICRO, 3 * MILLI);
            run.after(freeAt - simulation.clock.now(), job);
        }

        boolean isBusy() {
            return freeAt > simulation.clock.now();
        }
    }
}
