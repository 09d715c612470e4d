package org.cep.core.control;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.util.Map;
import java.util.function.Consumer;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Enrolled;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Update;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/** A CEP's side of one attempt to enrol. Repeating it with the same key is harmless. */
public final class Enrolment implements Conversation {
    /** Room for every succession, under the longest signatures. */
    private static final int ANSWER_LIMIT = (Succession.MAX_GENERATION + 2) * Link.STRANGER_LIMIT;

    /** How the attempt ended. */
    public sealed interface Outcome {}

    /** The CEP is bound. */
    public record Accepted(Membership membership, SignedDirectory directory) implements Outcome {}

    /** It is not; {@code answered} says whether anything at that address spoke. */
    public record Failed(String reason, boolean answered) implements Outcome {}

    private final Token token;
    private final Signer signer;
    private final Endpoint control;
    private final Abilities abilities;
    private final Algorithms algorithms;
    private final SecureRandom random;
    private final Consumer<Outcome> done;
    private @Nullable Link link;
    private @Nullable Transcript transcript;
    private @Nullable Enrolled answer;
    private @Nullable Identity authority;

    public Enrolment(
            Token token,
            Signer signer,
            Endpoint control,
            Abilities abilities,
            Algorithms algorithms,
            SecureRandom random,
            Consumer<Outcome> done) {
        this.token = token;
        this.signer = signer;
        this.control = control;
        this.abilities = abilities;
        this.algorithms = algorithms;
        this.random = random;
        this.done = done;
    }

    public void start(Dialer dialer, Endpoint address) {
        link = dialer.dial(address, this);
    }

    @Override
    public void received(byte[] bytes, long nowNanos) {
        Message message = Message.decode(bytes);
        if (transcript == null && message instanceof Hello hello) {
            transcript = new Transcript(hello);
            requireNonNull(link).allow(ANSWER_LIMIT);
            requireNonNull(link).send(request(transcript).encode());
        } else if (transcript != null
                && answer == null
                && message instanceof Signed signed
                && signed.content() instanceof Enrolled enrolled) {
            if (!enrolled.authority().fingerprint().equals(token.authority())) {
                throw new Problem("this is not the authority that made the token");
            }
            authority = AuthorityKey.trace(enrolled.authority(), enrolled.successors(), algorithms)
                    .identity();
            transcript.verify(signed, authority, algorithms);
            answer = enrolled;
            requireNonNull(link).allow(Link.STRANGER_LIMIT + Directory.MAX_BYTES);
        } else if (answer != null
                && message instanceof Update(Delta delta)
                && delta.announcement().equals(answer.announcement())) {
            finish(requireNonNull(authority), delta.applyTo(Map.of()));
        } else {
            throw message.unexpected();
        }
    }

    @Override
    public void closed(String reason, long nowNanos) {
        done.accept(new Failed(reason, transcript != null));
    }

    private Signed request(Transcript soFar) {
        Bytes nonce = Bytes.random(Message.NONCE_LENGTH, random);
        Enrol blank = new Enrol(
                token.invitation(), token.authority(), signer.identity(), control, abilities, nonce, Bytes.EMPTY);
        Bytes proof = soFar.invitationProof(token.secret(), blank);
        return soFar.sign(blank.withProof(proof), signer);
    }

    private void finish(Identity key, SignedDirectory signed) {
        Directory directory = signed.directory();
        Binding own = directory
                .byCepId(signer.identity().cepId())
                .orElseThrow(() -> new Problem("the authority's directory lacks this CEP"));
        requireNonNull(link).close();
        done.accept(
                new Accepted(new Membership(own.name(), own.cepId(), directory.bus(), key, token.endpoints()), signed));
    }
}
