package org.cep.core.rig;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;

/** Whole CEPs on one bus, with one thread and a clock that the test moves. The authority is down unless a test adds it. */
public final class Rig {
    public static final Endpoint AUTHORITY = Endpoint.parse("192.0.2.250:61850");
    public static final Endpoint STRANGER = Endpoint.parse("192.0.2.251:61850");

    private final SecureRandom random = seeded();
    private final Wires wires = new Wires(this::now);
    private final List<Cep> ceps = new ArrayList<>();
    private final Ciphers ciphers;
    private final Signer authority;
    private Directory directory = Directory.empty("default");
    // Close below the point where System.nanoTime() wraps, which it may do at any moment.
    private long nowNanos = Long.MAX_VALUE - 2_000_000_000;

    public Rig() {
        this(Long.MAX_VALUE);
    }

    /** No key may seal more than this many frames. */
    public Rig(long frameLimit) {
        ciphers = new Ciphers(frameLimit);
        authority = signer("ML-DSA-44");
    }

    public Cep enrol(String name) {
        return enrol(name, "ML-DSA-44");
    }

    /** Binds a CEP with one device in the authority's directory. It does not run yet, and nobody is told. */
    public Cep enrol(String name, String identityAlgorithm) {
        return enrol(name, identityAlgorithm, Role.of(name, List.of(new MacAddress(0x0200_0000_0001L + ceps.size()))));
    }

    public Cep enrol(String name, String identityAlgorithm, Role role) {
        Signer signer = signer(identityAlgorithm);
        int number = ceps.size() + 1;
        Binding binding = new Binding(
                name,
                signer.identity().cepId(),
                role,
                signer.identity(),
                0,
                Endpoint.parse("192.0.2." + number + ":61851"),
                new Choices(algorithms()).protection().abilities(signer, algorithms()));
        directory = directory.with(binding);
        ceps.add(new Cep(this, binding, signer));
        return ceps.getLast();
    }

    /** Boots a copy of a CEP's state at another control address. */
    public Cep bootCopy(Cep original, Endpoint address) {
        Cep copy = original.copyAt(address);
        ceps.add(copy);
        copy.boot();
        return copy;
    }

    public void switchOff(Cep cep) {
        ceps.remove(cep);
        wires.kill(cep.control());
    }

    /** Starts every CEP that has never run, and gives them time for their handshakes. */
    public void start() {
        ceps.stream().filter(cep -> cep.stored() == null).forEach(Cep::boot);
        passMillis(200);
    }

    public void passMillis(long millis) {
        for (long left = millis * 1_000_000; left > 0; left -= Timing.TICK_NANOS) {
            nowNanos += Math.min(left, Timing.TICK_NANOS);
            ceps.forEach(Cep::tick);
            wires.flush();
        }
    }

    /** Moves the clock with no tick, as if the control planes were idle. */
    public void skipNanos(long nanos) {
        nowNanos += nanos;
    }

    public Directory directory() {
        return directory;
    }

    /** Changes the authority's directory. Nobody is told. */
    public SignedDirectory change(UnaryOperator<Directory> change) {
        directory = change.apply(directory);
        return signed();
    }

    public SignedDirectory signed() {
        return SignedDirectory.sign(directory, authority);
    }

    /** Offers a CEP a directory, as anyone on the network may. */
    public void tell(Cep cep, SignedDirectory offered) {
        Caller caller = call(cep.control());
        caller.say(new Message.Announce(offered.announcement()));
        if (caller.last() instanceof Message.Want) {
            caller.say(new Message.Update(Delta.whole(offered)));
        }
    }

    public Caller call(Endpoint listener) {
        return new Caller(wires, listener);
    }

    public Signer signer(String algorithm) {
        return Signer.generate(algorithms().signature(algorithm).orElseThrow(), random);
    }

    public Signer authority() {
        return authority;
    }

    public Algorithms algorithms() {
        return ciphers.algorithms();
    }

    public Ciphers ciphers() {
        return ciphers;
    }

    public Wires wires() {
        return wires;
    }

    public SecureRandom random() {
        return random;
    }

    public long now() {
        return nowNanos;
    }

    private static SecureRandom seeded() {
        try {
            SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
            seeded.setSeed(61850);
            return seeded;
        } catch (java.security.NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    /** Gives every CEP's bus port this MTU, and the heartbeats time to tell of it. */
    public void setBusMtu(int mtu) {
        ceps.forEach(cep -> cep.bridge().snapshots().setBusPort(mtu, -1));
        passMillis(1200);
    }
}
