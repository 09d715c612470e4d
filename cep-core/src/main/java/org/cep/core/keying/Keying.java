package org.cep.core.keying;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.cep.core.control.DirectoryExchange;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.cep.core.wire.RateLimit;
import org.jspecify.annotations.Nullable;

/** A CEP's whole control plane. One thread makes every call, those of its conversations included. */
public final class Keying implements Listener {
    /** What the control plane hands on. None of these may block. */
    public interface Output {
        void keysChanged(KeyTable table);

        /** A newer directory is in force, and should be stored. */
        void directoryChanged(SignedDirectory directory);

        /** A key that signs frames was made here, or granted to us. */
        void attested(Attestation attestation);

        /** Frames that came with a grant of this key. They precede every frame sealed under it. */
        void piggybacked(KeyTable.Held key, List<Bytes> frames);

        /** What became of waiting frames that left with a grant: sealed once it is confirmed, or else given up. */
        void leftWithGrant(List<Bytes> frames, Verdict verdict);
    }

    private final LocalCep self;
    private final Dialer dialer;
    private final Output output;
    private final DirectoryReplica replica;
    private final OwnKeys ownKeys;
    private final Peers peers;
    private final Staging staging;
    private final RedialingConnection authority;
    private final StatusReader status;
    private final RateLimit memberFetches;
    private final RateLimit strangerFetches;
    private final RateLimit resolutions;
    private EffectiveAlgorithms terms;
    private @Nullable Binding attestedAs;
    private StreamTable streams = StreamTable.EMPTY;

    /** Hands the first keys to {@code output} at once. Nothing is dialled before the first {@link #tick}. */
    public Keying(
            LocalCep self, SignedDirectory stored, Protection protection, Dialer dialer, Output output, long nowNanos) {
        this.self = self;
        terms = EffectiveAlgorithms.of(protection, stored.directory(), self.algorithms());
        this.dialer = dialer;
        this.output = output;
        memberFetches = new RateLimit(4, 2, nowNanos);
        strangerFetches = new RateLimit(4, 2, nowNanos);
        resolutions = new RateLimit(1, 4, nowNanos);
        replica = new DirectoryReplica(self, stored, this::directoryChanged);
        ownKeys = new OwnKeys(self, terms.inForce());
        peers = new Peers(self, replica, ownKeys);
        staging = new Staging(self, terms.inForce(), peers);
        authority = new RedialingConnection(
                dialer,
                self.membership().authorityEndpoints(),
                replica,
                replica.directoryStore(_ -> true),
                (session, hello, now) ->
                        new Subscription(self, replica, terms.inForce().kems().getFirst(), session, hello, now),
                this::settle,
                nowNanos);
        status = new StatusReader(self, replica, authority, peers, ownKeys, staging);
        replan(protection, nowNanos);
        settle(nowNanos);
    }

    @Override
    public Conversation accept(Link link, long nowNanos) {
        return new Receiving(self, this, link, nowNanos);
    }

    /** Must be called every {@link Timing#TICK_NANOS}. */
    public void tick(long nowNanos) {
        if (staging.advance(nowNanos)) {
            ownKeys.plan(staging.needs(), terms.inForce(), nowNanos);
        }
        ownKeys.advance(nowNanos);
        authority.tick(nowNanos);
        own().ifPresent(own -> subscription().ifPresent(open -> open.amend(own, terms.configured())));
        boolean heldChanged = false;
        for (Peer peer : peers.all()) {
            peer.call().tick(nowNanos);
            heldChanged |= peer.held().expire(nowNanos);
        }
        settle(nowNanos);
        if (heldChanged) {
            publish();
        }
    }

    /** Applies new algorithms and lifetimes, by ordinary rollovers. */
    public void reconfigure(Protection newProtection, long nowNanos) {
        if (!newProtection.accept().equals(terms.configured().accept())) {
            peers.all().forEach(Peer::dismiss);
        }
        replan(newProtection, nowNanos);
        settle(nowNanos);
    }

    /** Asks the authority about a device that the directory lacks. The answer, if any, is a newer directory. */
    public void resolve(MacAddress device, long nowNanos) {
        ask(device.toString(), nowNanos);
    }

    /** Tells the authority how this CEP is doing, if it is listening. */
    public void report(Health health, long nowNanos) {
        subscription().ifPresent(open -> open.report(health, nowNanos));
    }

    /** The algorithm of the identity key that this CEP needs next, if its present one will not do and none is waiting. */
    public Optional<SignatureScheme> identityDue() {
        return isBound() && self.credentials().next().isEmpty()
                ? terms.identityDue(self.signer().identity())
                : Optional.empty();
    }

    /** The identity algorithms that the file chooses and the directory allows, the preferred one first. */
    public List<SignatureScheme> identityChoices() {
        return terms.inForce().identities();
    }

    /** Has the authority bind this key in place of the present one. It must be stored already, and no other be waiting. */
    public void rotateTo(Signer next) {
        self.credentials().propose(next);
    }

    public KeyingStatus status(long nowNanos) {
        return status.read(terms, nowNanos);
    }

    Directory directory() {
        return replica.directory();
    }

    EffectiveAlgorithms terms() {
        return terms;
    }

    void attest(long owner, KeyStatement statement) {
        output.attested(new Attestation(owner, statement, replica.current()));
    }

    DirectoryExchange.Store directoryStore(BooleanSupplier isMember) {
        return replica.directoryStore(now -> (isMember.getAsBoolean() ? memberFetches : strangerFetches).admits(now));
    }

    Peer peer(String name, long cepId, long nowNanos) {
        return peers.find(cepId).orElseGet(() -> {
            if (directory().isRevoked(cepId) || !isBound()) {
                throw new Problem((isBound() ? name : self.membership().name()) + " was revoked");
            }
            ask(name, nowNanos);
            throw new Problem(name + " is not in directory " + directory().serial() + " of bus "
                    + directory().bus());
        });
    }

    void granted(Peer owner, List<Bytes> frames) {
        owner.held().doubt(directory()::lists);
        publish();
        if (!frames.isEmpty()) {
            owner.held().list().stream()
                    .filter(held -> held.scope() instanceof Scope.Pair)
                    .reduce((_, newer) -> newer)
                    .ifPresent(held -> output.piggybacked(held, frames));
        }
    }

    /** Acts on whatever the last event changed among our own keys. */
    void settle(long nowNanos) {
        ownKeys.takeStatements().forEach(statement -> attest(self.cepId(), statement));
        if (ownKeys.takeChanged()) {
            streams = staging.table(ownKeys::route);
            publish();
            peers.all().forEach(peer -> peer.catchUp(nowNanos));
        }
    }

    private void ask(String nameOrDevice, long nowNanos) {
        if (resolutions.admits(nowNanos)) {
            authority.established().ifPresent(session -> session.send(new Message.Resolve(nameOrDevice)));
        }
    }

    private boolean isBound() {
        return own().isPresent();
    }

    private Optional<Binding> own() {
        return directory().byCepId(self.cepId());
    }

    private void directoryChanged(long nowNanos) {
        replan(terms.configured(), nowNanos);
        output.directoryChanged(replica.current());
    }

    private void replan(Protection configured, long nowNanos) {
        Protection before = terms.inForce();
        terms = EffectiveAlgorithms.of(configured, directory(), self.algorithms());
        own().ifPresent(own -> follow(own, nowNanos));
        if (terms.inForce().outdates(before)) {
            ownKeys.outdate();
        }
        peers.follow(peer -> callTo(peer, nowNanos), nowNanos);
        peers.all().forEach(peer -> peer.held().doubt(directory()::lists));
        staging.follow(directory(), terms.inForce(), nowNanos);
        ownKeys.plan(staging.needs(), terms.inForce(), nowNanos);
    }

    private void follow(Binding own, long nowNanos) {
        if (self.credentials().follow(own)) {
            authority.redial(nowNanos);
        }
        if (attestedAs != null
                && !(own.identity().equals(attestedAs.identity())
                        && own.devices().equals(attestedAs.devices()))) {
            ownKeys.restate();
        }
        attestedAs = own;
    }

    private Optional<Subscription> subscription() {
        return authority.established().map(session -> (Subscription) session.topic());
    }

    private RedialingConnection callTo(Peer peer, long nowNanos) {
        return new RedialingConnection(
                dialer,
                List.of(peer.binding().control()),
                replica,
                replica.directoryStore(_ -> false),
                (session, hello, now) -> new Granting(self, peer, ownKeys, this::terms, output, session, hello, now),
                this::settle,
                nowNanos);
    }

    void publish() {
        output.keysChanged(new KeyTable(
                ownKeys.route(Scope.GROUP),
                peers.stations(staging::admitsPlainFrom),
                streams,
                staging.stage(),
                staging.mode()));
    }
}
