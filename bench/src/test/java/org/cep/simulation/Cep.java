package org.cep.simulation;

import java.util.ArrayList;
import org.cep.core.envelope.Drop;
import org.cep.core.keys.KeyStatus;
import org.jspecify.annotations.Nullable;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.Seal;
import org.cep.core.table.Source;

import static org.cep.simulation.Clock.MICRO;
import static org.cep.simulation.Clock.MILLI;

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
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;
import org.cep.core.keying.Keying;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.LocalCep;

/** One run of the appliance: the real control plane and bridge, wired as {@code cep run} wires them. */
final class Cep {
    private static final long IDLE_PERIOD = 200 * MILLI;
    private static final Rules RULES = Rules.of(List.of(
            Preset.PTP.rule(),
            new Rule("banned", Rule.BOTH_SIDES, Action.DROP, Match.is(Field.ETHERTYPE, Flow.BANNED))));

    final Box box;
    final ProcessRun life;
    final History<Directory> directory;
    final Map<Flow, Sent> lastSent = new HashMap<>();
    final List<ObservedKey.Copy> keyCopies = new ArrayList<>();

/** How many of the frames that it was handed were forged by an insider. */
int forgeries;

private final World world;
    private final Algorithms algorithms;
    private final Bridge bridge;
    private final Keying keying;
    private final Worker signer = new Worker();
    private final Worker verifier = new Worker();
    private long taken;
    private long delivered;

    Cep(World world, Box box) {
        this.world = world;
        this.box = box;
        SeededRandom dice = world.dice;
        life = new ProcessRun(world.clock, dice, box.host);
        directory = new History<>(life.started, box.stored.directory());
        algorithms = world.keys.watch(world.algorithms, this);
        bridge = Bridge.between(
                this::toDevice,
                this::toBus,
                new SignatureQueue(signer, () -> wake(true)),
                new SignatureQueue(verifier, () -> wake(false)),
                dice);
        bridge.snapshots().setRules(RULES);
        bridge.snapshots().setBusPort(1500, 0x0200_0000_0100L + box.host.index);
        keying = new Keying(
                new LocalCep(box.membership, box.signer, box.host.endpoint, algorithms, dice, dice.nextLong()),
                box.stored,
                box.configuration.latest().protection(algorithms),
                Socket.dialer(world, life),
                bridge.output(this::store),
                life.nanos());
        if (box.nextSigner != null) {
            keying.rotateTo(box.nextSigner);
        }
        box.host.listener = keying;
        life.every(Timing.TICK_NANOS, this::tick);
        life.every(IDLE_PERIOD, this::idle);
    }

    KeyingStatus status() {
        return keying.status(life.nanos());
    }

    void reconfigure(Configuration configuration) {
        keying.reconfigure(configuration.protection(algorithms), life.nanos());
    }

    void rotateTo(Signer next) {
        keying.rotateTo(next);
    }

    /** The keys from this publisher that its table has now. */
 List<OpeningKey> keysFrom(Box publisher) {
 return bridge.snapshots().table().source(publisher.bay.device.bits()) instanceof Source.Remote remote && remote.cepId() == publisher.cepId ? remote.keys() : List.of();
 }

 /** What it seals multicast outside the policy with. */
 @Nullable Seal multicastSeal() {
 return bridge.snapshots().table().multicast().seal();
 }

 /** How many keys it has a use for, once the data threads have closed those that were retired. */
 long keysInUse() {
 idle();
 return status().keys().stream().filter(KeyStatus::own).count() + world.boxes.stream().mapToInt(publisher -> keysFrom(publisher).size()).sum();
 }

 /** What status says is the most by which a frame from this peer can be late. */
 long delayLimit(Box peer) {
 return status().peers().stream().filter(each -> each.name().equals(peer.bay.name)).mapToLong(KeyingStatus.PeerStatus::delayLimitNanos).findAny().orElse(0);
 }

 boolean knows(Box other) {
        return directory.latest().byCepId(other.cepId).isPresent();
    }

    void fromDevice(Sent sent) {
        taken++;
        sent.verdict = process(bridge.outbound(), sent.bytes);
        world.clock.note(() -> sent + ": " + sent.verdict);
        world.clock.require(
                sent.verdict != Passed.HELD || sent.flow.target() != null || signer.isBusy(), () -> sent + " waits");
    }

    Verdict fromBus(byte[] frame) {
        return process(bridge.inbound(), frame);
    }

    /** To be called once no frame has come for a while. */
    void requireEveryFrameCounted() {
        VerdictCounts out = bridge.outbound().counts();
        world.clock.require(out.passed() + out.dropped() == taken,
                () -> this + " took " + taken + " frames, and counted " + (out.passed() + out.dropped()));
        world.clock.require(
                bridge.inbound().counts().passed() == delivered, () -> this + " miscounted what it delivered");
 world.clock.require(bridge.count(Drop.BAD_SUBSCRIBER_TAG) <= forgeries, () -> this + " blames an insider, and there is none");
    }

    private Verdict process(Direction direction, byte[] frame) {
        Verdict verdict = direction.process(frame.clone(), frame.length, life.nanos(), life.nanos());
        world.clock.require(direction.counts().count(verdict) > 0, () -> this + " did not count " + verdict);
        return verdict;
    }

    private void idle() {
 bridge.outbound().idle(life.nanos());
 bridge.inbound().idle(life.nanos());
 }

 private void tick() {
        keying.tick(life.nanos());
        bridge.outbound().takeMiss().ifPresent(device -> keying.resolve(device, life.nanos()));
    }

    private void wake(boolean outbound) {
        life.after(
                world.dice.between(0, 100 * MICRO),
                () -> (outbound ? bridge.outbound() : bridge.inbound()).idle(life.nanos()));
    }

    private void store(SignedDirectory next) {
        world.clock.note(() -> this + " adopts directory " + next.serial());
        world.clock.require(next.serial() > directory.latest().serial(), () -> this + " took an older directory");
        directory.add(world.clock.now(), next.directory());
        life.after(world.dice.spread(MILLI, world.diskLag), () -> box.store(next));
    }

    private boolean toDevice(byte[] frame, int length) {
        delivered++;
        world.deliveries.delivered(this, Arrays.copyOf(frame, length));
        return true;
    }

    private boolean toBus(byte[] frame, int length) {
        world.bus.send(this, Arrays.copyOf(frame, length));
        return true;
    }

    @Override
    public String toString() {
        return box.toString();
    }

    /** Does one job at a time, in order, and takes its time. */
    private final class Worker implements Executor {
        private long freeAt;

        @Override
        public void execute(Runnable job) {
            freeAt = Math.max(freeAt, world.clock.now()) + world.dice.spread(100 * MICRO, 3 * MILLI);
            life.after(freeAt - world.clock.now(), job);
        }

        boolean isBusy() {
            return freeAt > world.clock.now();
        }
    }
}
