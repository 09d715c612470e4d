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
final class Box {
    final Bay bay;
    final Host host;
    Signer signer;
    final long cepId;
    final History<Configuration> configuration;
    private final World world;
    private final String name;
    final List<ProcessRun> lives = new ArrayList<>();

    /** The identity key on disk that waits to be bound. */
    @Nullable
    Signer nextSigner;

    @Nullable
    Membership membership;

    @Nullable
    SignedDirectory stored;

    @Nullable
    Cep cep;

    /** From when the operator no longer wants it, whether or not anyone has heard. */
    long disowned = NEVER;

    /** When its process last ended, or it came out of its carton. */
    long downSince;

    private boolean scrapped;
    private int messagesToLive;
    private Runnable doom = () -> {};

    Box(World world, Bay bay, Host host) {
        this.world = world;
        this.bay = bay;
        this.host = host;
        name = bay.name + ++bay.boxes;
        host.name = name;
        host.afterMessage = this::handledMessage;
        signer = Signer.generate(world.dice.pick(world.algorithms.signatures()), world.dice);
        cepId = signer.identity().cepId();
        downSince = world.clock.now();
        configuration = new History<>(downSince, Configuration.any(world));
    }

    boolean isWanted() {
        return disowned == NEVER;
    }

    boolean isInItsBay() {
        return equals(bay.box) && !bay.bare;
    }

    boolean ranThroughout(long from, long until) {
 return lives.stream().anyMatch(life -> life.started <= from && life.ended() > until);
 }

 void disown() {
 if (cep != null) { world.insider.steal(cep); }
        disowned = Math.min(disowned, world.clock.now());
    }

    void start() {
        if (cep == null && membership != null && !scrapped) {
            world.clock.note(() -> this + " starts with directory " + stored.serial());
            cep = new Cep(world, this);
            lives.add(cep.life);
        }
    }

    /** A machine is on the network for a second before its program is warm, so only a long outage can be a power cut. */
    void crash(long downtime, boolean powerCut) {
        if (cep != null) {
            world.clock.note(() -> "FAULT " + this + (powerCut ? " loses power" : " is killed"));
            stop(powerCut ? world.clock.now() + downtime : 0);
            world.clock.after(downtime + (powerCut ? SECOND : 0), this::start);
        }
    }

    /** Has this happen right after so many more control messages. */
    void doom(int messages, Runnable fate) {
        messagesToLive = messages;
        doom = fate;
    }

    void rotateKey() {
        if (cep != null && nextSigner == null) {
            world.clock.note(() -> "FAULT " + this + " rotates its identity key");
            nextSigner = Signer.generate(world.dice.pick(world.algorithms.signatures()), world.dice);
            cep.rotateTo(nextSigner);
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
        world.clock.note(() -> this + " is configured with " + next);
        configuration.add(world.clock.now(), next);
        if (cep != null) {
            cep.reconfigure(next);
        }
    }

    private void handledMessage() {
        world.traffic.provoke(this);
        if (--messagesToLive == 0) {
            doom.run();
        }
    }

    private void stop(long poweredFrom) {
        host.stop(poweredFrom);
        downSince = cep == null ? downSince : world.clock.now();
        cep = null;
    }

    @Override
    public String toString() {
        return name;
    }
}
