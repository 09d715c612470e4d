package org.cep.core.keying;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.control.Health;
import org.cep.core.control.TrafficReport;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.handshake.AuthorityConnection;
import org.cep.core.handshake.HandshakeContext;
import org.cep.core.handshake.Peer;
import org.cep.core.handshake.Receiving;
import org.cep.core.keys.Adopted;
import org.cep.core.keys.Attestation;
import org.cep.core.keys.KeyStatement;
import org.cep.core.keys.LocalCep;
import org.cep.core.keys.OwnKeys;
import org.cep.core.keys.Subscribers;
import org.cep.core.plan.EffectiveAlgorithms;
import org.cep.core.plan.Plan;
import org.cep.core.plan.Protection;
import org.cep.core.session.DirectoryReplica;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.TableBuilder;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/**
 * A CEP's whole control plane: directory and choices give a plan, the plan calls for keys, and plan and keys give the
 * table. One thread makes every call, those of its conversations included.
 */
public final class Keying implements Listener, HandshakeContext {
    /** What the control plane hands on. None of these may block. */
    public interface Output {
        /** There is a new table. The keys that it no longer has are to be closed once no frame needs them. */
        void tableChanged(ForwardingTable table, List<TrafficKey> retired);

        /** A newer directory is in force, and should be stored. */
        void directoryChanged(SignedDirectory directory);

        /** A key that signs frames was made here, or granted to us. */
        void attested(Attestation attestation);

        /** What the data path has seen since the process started. */
        TrafficReport traffic(long startedNanos, long nowNanos);
    }

    /**
     * A table costs as much as it has peers and streams. After tables of this many in all, what further messages change
     * waits for the tick, or keying a bus would cost the square of its size.
     */
    private static final int ROWS_PER_TICK = 128;

    /** A table this small costs too little to keep a first key waiting for it. */
    private static final int FEW_ROWS = 32;

    private final LocalCep self;
    private final Dialer dialer;
    private final Output output;
    private final long startedNanos;
    private final DirectoryReplica replica;
    private final FrameSequence sequence;
    private final Subscribers subscribers;
    private final OwnKeys ownKeys;
    private final Peers peers = new Peers();
    private final AuthorityConnection authority;
    private final StatusReader status;
    private final List<TrafficKey> retired = new ArrayList<>();
    private EffectiveAlgorithms algorithms;
    private Plan plan;
    private TableBuilder.@Nullable Result built;
    private boolean planOutdated;
    private boolean tableOutdated;
    private int busMtu = Frame.STANDARD_MTU;
    private int rowsSinceTick;

    /** Hands the first table to {@code output} at once. Nothing is dialled before the first {@link #tick}. */
    public Keying(
            LocalCep self, SignedDirectory stored, Protection protection, Dialer dialer, Output output, long nowNanos) {
        this(self, stored, protection, Adopted.nothing(new FrameSequence(nowNanos)), dialer, output, nowNanos);
    }

    /** Likewise, and that table seals and opens with the adopted keys. */
    public Keying(
            LocalCep self,
            SignedDirectory stored,
            Protection protection,
            Adopted adopted,
            Dialer dialer,
            Output output,
            long nowNanos) {
        this.self = self;
        this.dialer = dialer;
        this.output = output;
        startedNanos = nowNanos;
        algorithms = EffectiveAlgorithms.of(protection, stored.directory(), self.algorithms());
        replica = new DirectoryReplica(self, stored, this::directoryChanged, nowNanos);
        sequence = adopted.sequence();
        subscribers = new Subscribers(sequence, this::retire);
        ownKeys =
                new OwnKeys(self, sequence, subscribers, retired::add, statement -> attested(self.cepId(), statement));
        authority = new AuthorityConnection(this, dialer, nowNanos);
        status = new StatusReader(this, authority, peers, ownKeys);
        plan = Plan.of(self.cepId(), stored.directory(), algorithms.inForce(), self.algorithms(), subscribers::accepts);
        subscribers.adopt(adopted.slots());
        ownKeys.adopt(adopted, plan, nowNanos);
        replan(nowNanos);
        for (OpeningKey key : adopted.opening()) {
            peers.find(key.run().cepId())
                    .filter(_ -> protection.accept().contains(key.algorithm().name()))
                    .ifPresentOrElse(peer -> peer.held().adopt(key, nowNanos), () -> retired.add(key));
        }
        peers.all().forEach(peer -> peer.held().advance(nowNanos));
        tableOutdated();
        settle(nowNanos);
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new Receiving(this, link, nowNanos);
    }

    @Override
    public TrafficReport traffic(long nowNanos) {
        return output.traffic(startedNanos, nowNanos);
    }

    /** Must be called every {@link Timing#TICK_NANOS}. */
    public void tick(long nowNanos) {
        rowsSinceTick = 0;
        // No key is made for a plan that is about to be replaced.
        tableOutdated |= !planOutdated && ownKeys.advance(plan, algorithms.inForce(), nowNanos);
        settle(nowNanos);
        authority.tick(nowNanos);
        boolean overdue = peers.tick(nowNanos);
        tableOutdated |= overdue;
        settle(nowNanos);
    }

    /** Applies new algorithms and lifetimes, by ordinary rollovers. */
    public void reconfigure(Protection configured, long nowNanos) {
        if (!configured.accept().equals(algorithms.configured().accept())) {
            peers.all().forEach(Peer::dismiss);
        }
        Protection before = algorithms.inForce();
        algorithms = EffectiveAlgorithms.of(configured, replica.directory(), self.algorithms());
        if (algorithms.inForce().outdates(before)) {
            ownKeys.outdate();
        }
        planOutdated();
        settle(nowNanos);
    }

    /** The peers are told of it with the next heartbeats. */
    public void setBusMtu(int mtu) {
        busMtu = mtu;
    }

    @Override
    public int busMtu() {
        return busMtu;
    }

    /** Asks the authority about a device that the directory lacks. The answer, if any, is a newer directory. */
    public void resolve(MacAddress device, long nowNanos) {
        authority.resolve(device.toString(), nowNanos);
    }

    /** Tells the authority how this CEP is doing, if it is listening. */
    public void report(Health health, long nowNanos) {
        authority.report(health, nowNanos);
    }

    /** The algorithm of the identity key that this CEP needs next, if its present one will not do and none is waiting. */
    public Optional<SignatureScheme> identityDue() {
        return own().isPresent() && self.credentials().next().isEmpty()
                ? algorithms.identityDue(self.signer().identity())
                : Optional.empty();
    }

    /** The identity algorithms that the file chooses and the directory allows, the preferred one first. */
    public List<SignatureScheme> identityChoices() {
        return algorithms.inForce().identities();
    }

    /** Has the authority bind this key in place of the present one. It must be stored already, and no other be waiting. */
    public void rotateTo(Signer next) {
        self.credentials().propose(next);
    }

    public KeyingStatus status(long nowNanos) {
        return status.read(requireNonNull(built).awaited(), nowNanos);
    }

    private void replan(long nowNanos) {
        planOutdated = false;

        plan = Plan.of(
                self.cepId(), replica.directory(), algorithms.inForce(), self.algorithms(), subscribers::accepts);
        subscribers.follow(plan);
        ownKeys.follow(plan, nowNanos);
        peers.follow(plan, ownKeys, binding -> new Peer(this, binding, dialer, retired::add, nowNanos), nowNanos);
    }

    @Override
    public void planOutdated() {
        planOutdated = true;
        tableOutdated = true;
    }

    @Override
    public void tableOutdated() {
        tableOutdated = true;
    }

    @Override
    public void settle(long nowNanos) {
        while (tableOutdated) {
            if (planOutdated) {
                replan(nowNanos);
            }
            tableOutdated = false;
            rowsSinceTick += rows();
            ownKeys.advance(plan, algorithms.inForce(), nowNanos);
            built = TableBuilder.next(built == null ? null : built.table(), plan, ownKeys, peers);
            ownKeys.inUse(
                    plan,
                    built.table()
                            .routes()
                            .map(route -> new OwnKeys.Use(route.wanted(), route.key()))
                            .toList());
            output.tableChanged(built.table(), List.copyOf(retired));
            retired.clear();
            peers.catchUp(nowNanos);
        }
    }

    @Override
    public void settleSoon(long nowNanos) {
        if (rows() <= FEW_ROWS || rowsSinceTick < ROWS_PER_TICK) {
            settle(nowNanos);
        }
    }

    private int rows() {
        return plan.peers().size() + plan.streams().size();
    }

    @Override
    public Peer peer(String name, long cepId, long nowNanos) {
        return peers.find(cepId).orElseGet(() -> {
            Directory directory = replica.directory();
            if (directory.isRevoked(cepId) || own().isEmpty()) {
                throw new Problem((own().isPresent() ? name : self.membership().name()) + " was revoked");
            }
            authority.resolve(name, nowNanos);
            throw new Problem(name + " is not in directory " + directory.serial() + " of bus " + directory.bus());
        });
    }

    @Override
    public void attested(long publisher, KeyStatement statement) {
        output.attested(new Attestation(publisher, statement, replica.current()));
    }

    @Override
    public LocalCep self() {
        return self;
    }

    @Override
    public DirectoryReplica replica() {
        return replica;
    }

    @Override
    public EffectiveAlgorithms algorithms() {
        return algorithms;
    }

    @Override
    public Plan plan() {
        return plan;
    }

    @Override
    public Subscribers subscribers() {
        return subscribers;
    }

    @Override
    public FrameSequence sequence() {
        return sequence;
    }

    private Optional<Binding> own() {
        return replica.directory().byCepId(self.cepId());
    }

    /** For a key that the table in force may still have. */
    private void retire(TrafficKey key) {
        retired.add(key);
        tableOutdated = true;
    }

    private void directoryChanged(long nowNanos) {
        Optional<Binding> before = plan.directory().byCepId(self.cepId());
        own().ifPresent(own -> {
            if (self.credentials().follow(own)) {
                authority.redial(nowNanos);
                peers.all().forEach(peer -> peer.connection().retry(nowNanos));
            }
            if (before.filter(old -> old.identity().equals(own.identity())
                            && old.devices().equals(own.devices()))
                    .isEmpty()) {
                ownKeys.restate();
            }
        });
        reconfigure(algorithms.configured(), nowNanos);
        output.directoryChanged(replica.current());
    }
}
