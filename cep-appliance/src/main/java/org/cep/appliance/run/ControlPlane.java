package org.cep.appliance.run;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.cep.appliance.kernel.Offload;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Health;
import org.cep.core.control.Timing;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.datapath.Bridge;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.keying.Keying;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.Attestation;
import org.cep.core.keys.LocalCep;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.linux.KernelClock;
import org.cep.host.net.ControlNetwork;
import org.jspecify.annotations.Nullable;

/** The keying state machines on their thread, with the control port. */
final class ControlPlane {
    private static final int STALL_SECONDS = 30;

    private final ControlNetwork network;
    private final Endpoint listen;
    private final Keying keying;
    private final AtomicLong ticks = new AtomicLong();
    private final Bridge bridge;
    private volatile @Nullable String listenTrouble;
    private boolean listening;

    /** The bridge has its first keys when this returns. */
    ControlPlane(
            LocalCep self,
            SignedDirectory directory,
            Protection protection,
            Bridge bridge,
            Offload offload,
            Consumer<SignedDirectory> store,
            Consumer<Attestation> evidence,
            Consumer<Throwable> fault) {
        network = new ControlNetwork(fault, KernelClock::rawNanos);
        listen = self.control();
        this.bridge = bridge;
        keying = new Keying(
                self,
                directory,
                protection,
                offload.adopted(),
                network,
                offload.before(bridge.output(store, evidence)),
                KernelClock.rawNanos());
    }

    void start(Watchdog watchdog) {
        listen();
        network.every(Timing.TICK_NANOS, () -> {
            ticks.incrementAndGet();
            long now = KernelClock.rawNanos();
            keying.setBusMtu(bridge.snapshots().busMtu());
            keying.tick(now);
            bridge.outbound().takeMiss().ifPresent(device -> keying.resolve(device, now));
        });
        watchdog.watch("control", ticks::get, STALL_SECONDS);
    }

    /** Opens the control port if it is not open yet: at boot its address may come later than we do. */
    void listen() {
        if (!listening) {
            try {
                network.listen(listen, keying);
                listening = true;
                listenTrouble = null;
            } catch (Problem problem) {
                listenTrouble = problem.getMessage();
            }
        }
    }

    void reconfigure(Protection protection) {
        network.call(() -> {
            keying.reconfigure(protection, KernelClock.rawNanos());
            return true;
        });
    }

    void report(Health health) {
        network.execute(() -> keying.report(health, KernelClock.rawNanos()));
    }

    Optional<SignatureScheme> identityDue() {
        return network.call(keying::identityDue);
    }

    List<SignatureScheme> identityChoices() {
        return network.call(keying::identityChoices);
    }

    void rotateTo(Signer next) {
        network.execute(() -> keying.rotateTo(next));
    }

    KeyingStatus status() {
        return network.call(() -> keying.status(KernelClock.rawNanos()));
    }

    Optional<Alarm> alarm() {
        return Optional.ofNullable(listenTrouble).map(why -> new Alarm(Alarm.Kind.CONTROL_DOWN, why));
    }
}
