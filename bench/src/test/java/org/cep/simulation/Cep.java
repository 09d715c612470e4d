package org.cep.simulation;

import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.control.Membership;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.jspecify.annotations.Nullable;

/** One appliance: what it keeps on disk, and the process that it runs now. */
final class Cep {
    final Bay bay;
    final Host host;
    Signer signer;
    final long cepId;
    final History<Configuration> configuration;
    private final Simulation simulation;
    private final String name;
    final List<ProcessRun> runs = new ArrayList<>();

    /** The identity key on disk that waits to be bound. */
    @Nullable
    Signer nextSigner;

    @Nullable
    Membership membership;

    @Nullable
    SignedDirectory stored;

    @Nullable
    CepProcess process;

    /** From when the operator no longer wants it, whether or not anyone has heard. */
    long distrusted = NEVER;

    /** When its process last ended, or it was installed. */
    long downSince;

    private boolean scrapped;
    private int messagesLeft;
    private Runnable whenNoneLeft = () -> {};

    Cep(Simulation simulation, Bay bay, Host host) {
        this.simulation = simulation;
        this.bay = bay;
        this.host = host;
        name = bay.name + ++bay.installed;
        host.name = name;
        host.afterMessage = this::handledMessage;
        signer = Signer.generate(simulation.random.pick(simulation.algorithms.signatures()), simulation.random);
        cepId = signer.identity().cepId();
        downSince = simulation.clock.now();
        configuration = new History<>(downSince, Configuration.any(simulation));
    }

    boolean isTrusted() {
        return distrusted == NEVER;
    }

    boolean isInItsBay() {
        return equals(bay.cep) && !bay.bare;
    }

    boolean ranThroughout(long from, long until) {
        return runs.stream().anyMatch(run -> run.started <= from && run.ended() > until);
    }

    void withdrawTrust() {
        if (process != null) {
            simulation.insider.steal(process);
        }
        distrusted = Math.min(distrusted, simulation.clock.now());
    }

    void start() {
        if (process == null && membership != null && !scrapped) {
            simulation.clock.note(() -> this + " starts with directory " + stored.serial());
            process = new CepProcess(simulation, this);
            runs.add(process.run);
        }
    }

    /** A machine is on the network for a second before its program is warm, so only a long outage can be a power cut. */
    void crash(long downtime, boolean powerCut) {
        if (process != null) {
            simulation.clock.note(() -> "FAULT " + this + (powerCut ? " loses power" : " is killed"));
            stop(powerCut ? simulation.clock.now() + downtime : 0);
            simulation.clock.after(downtime + (powerCut ? SECOND : 0), this::start);
        }
    }

    /** Has this happen right after so many more control messages. */
    void afterMessages(int messages, Runnable action) {
        messagesLeft = messages;
        whenNoneLeft = action;
    }

    void rotateKey() {
        if (process != null && nextSigner == null) {
            simulation.clock.note(() -> "FAULT " + this + " rotates its identity key");
            nextSigner = Signer.generate(simulation.random.pick(simulation.algorithms.signatures()), simulation.random);
            process.rotateTo(nextSigner);
        }
    }

    void store(SignedDirectory directory) {
        stored = directory.serial() > stored.serial() ? directory : stored;
        if (nextSigner != null
                && stored.directory()
                        .byCepId(cepId)
                        .filter(own -> own.identity().equals(nextSigner.identity()))
                        .isPresent()) {
            signer = nextSigner;
            nextSigner = null;
        }
    }

    void scrap() {
        scrapped = true;
        stop(NEVER);
    }

    void configure(Configuration next) {
        simulation.clock.note(() -> this + " is configured with " + next);
        configuration.add(simulation.clock.now(), next);
        if (process != null) {
            process.reconfigure(next);
        }
    }

    private void handledMessage() {
        simulation.traffic.sendSometimes(this);
        simulation.busAttacker.replayAfterRestart(this);
        if (--messagesLeft == 0) {
            whenNoneLeft.run();
        }
    }

    private void stop(long poweredFrom) {
        host.stop(poweredFrom);
        downSince = process == null ? downSince : simulation.clock.now();
        process = null;
    }

    @Override
    public String toString() {
        return name;
    }
}
