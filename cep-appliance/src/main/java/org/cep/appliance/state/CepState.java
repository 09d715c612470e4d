package org.cep.appliance.state;

import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.cep.core.control.Membership;
import org.cep.core.control.Token;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.file.StateDirectory;

/** A CEP's state directory. The enrolment file is written last, so where there is one the rest is there too. */
public record CepState(StateDirectory folder) {
    private static final String KEY = "identity.key";
    private static final String NEXT_KEY = "identity-next.key";
    private static final String ENROLMENT = "enrolment";
    private static final String DIRECTORY = "directory";
    private static final String FOLLOWED_RULES = "central-rules.yaml";

    /** Everything that a CEP starts from. */
    public record Stored(Membership membership, Signer signer, SignedDirectory directory) {}

    public static CepState at(Path path) {
        return new CepState(new StateDirectory(path));
    }

    public Optional<Membership> membership() {
        return folder.has(ENROLMENT) ? Optional.of(folder.read(ENROLMENT, Membership::decode)) : Optional.empty();
    }

    public Stored load(Algorithms algorithms, SecureRandom random) {
        if (!folder.has(ENROLMENT)) {
            throw new Problem("this CEP is not enrolled (" + folder.path()
                    + " has no enrolment); run cep enroll with a token from the authority");
        }
        try {
            Membership membership = folder.read(ENROLMENT, Membership::decode);
            SignedDirectory directory = directory(membership, algorithms);
            Signer signer = nextKey(algorithms, random)
                    .filter(next -> binds(directory, next))
                    .orElseGet(() -> readKey(KEY, algorithms, random));
            requireAgreement(membership, signer, directory);
            return new Stored(membership, signer, directory);
        } catch (Problem damage) {
            throw damaged(damage);
        } catch (UncheckedIOException e) {
            throw e.getCause() instanceof NoSuchFileException ? damaged(e) : e;
        }
    }

    /** Only the directory is signed, so the other two files are held against it. Any bytes are a key. */
    private void requireAgreement(Membership membership, Signer signer, SignedDirectory signed) {
        Directory directory = signed.directory();
        Optional<Binding> own = directory.byCepId(membership.cepId());
        if (!directory.bus().equals(membership.bus())
                || own.map(binding -> !binding.name().equals(membership.name()))
                        .orElseGet(() -> binds(signed, signer))) {
            throw new Problem(folder.file(ENROLMENT) + ": it does not agree with the directory");
        }
        if (own.isPresent() && !own.get().identity().equals(signer.identity())) {
            throw new Problem(
                    folder.file(KEY) + ": it is not the key that the directory binds to " + membership.name());
        }
    }

    private static Problem damaged(RuntimeException cause) {
        return new Problem(
                Failures.describe(cause)
                        + ". This CEP's state is damaged, and nothing was changed: check its disk, get a token with cep-authority invite NAME --replace, and run cep enroll --replace",
                cause);
    }

    public SignedDirectory directory(Membership membership, Algorithms algorithms) {
        return folder.read(DIRECTORY, stored -> SignedDirectory.decode(stored, membership.authority(), algorithms));
    }

    /** The last central rules that were in force. */
    public RulesText followedRules() {
        return folder.has(FOLLOWED_RULES) ? new RulesText(folder.read(FOLLOWED_RULES, Bytes::of)) : RulesText.NONE;
    }

    public void storeFollowedRules(RulesText rules) {
        if (rules.isEmpty()) {
            folder.delete(FOLLOWED_RULES);
        } else {
            folder.write(FOLLOWED_RULES, rules.utf8().array());
        }
    }

    public FileChannel lock() {
        return folder.create().lock("cep run or cep enroll is already running on it");
    }

    /** The key to present with this token. It is kept first, so that an enrolment whose answer is lost can be repeated. */
    public Signer candidateKey(Token token, SignatureScheme scheme, Algorithms algorithms, SecureRandom random) {
        if (!folder.has(candidate(token))
                || !readKey(candidate(token), algorithms, random)
                        .identity()
                        .algorithm()
                        .equals(scheme.name())) {
            folder.write(
                    candidate(token), Signer.generate(scheme, random).encode().reveal());
        }
        return readKey(candidate(token), algorithms, random);
    }

    public void enrolled(Token token, Stored stored) {
        folder.delete(ENROLMENT);
        folder.delete(NEXT_KEY);
        folder.delete(FOLLOWED_RULES);
        folder.write(KEY, stored.signer.encode().reveal());
        store(stored.directory);
        folder.write(ENROLMENT, stored.membership.encode());
        folder.delete(candidate(token));
    }

    /** A key that this directory binds takes over only afterwards, so the stored directory's key is always at hand. */
    public void store(SignedDirectory directory) {
        folder.write(DIRECTORY, directory.encode());
        nextKey(Algorithms.standard(), new SecureRandom())
                .filter(next -> binds(directory, next))
                .ifPresent(next -> {
                    folder.write(KEY, next.encode().reveal());
                    folder.delete(NEXT_KEY);
                });
    }

    /** The identity key that waits for the authority to bind it. */
    public Optional<Signer> nextKey(Algorithms algorithms, SecureRandom random) {
        return hasNextKey() ? Optional.of(readKey(NEXT_KEY, algorithms, random)) : Optional.empty();
    }

    public boolean hasNextKey() {
        return folder.has(NEXT_KEY);
    }

    public void storeNextKey(Signer next) {
        folder.write(NEXT_KEY, next.encode().reveal());
    }

    private static boolean binds(SignedDirectory directory, Signer key) {
        return directory.directory().bindings().stream()
                .anyMatch(binding -> binding.identity().equals(key.identity()));
    }

    private Signer readKey(String name, Algorithms algorithms, SecureRandom random) {
        return folder.read(name, stored -> Signer.decode(Secret.copyOf(stored), algorithms, random));
    }

    private static String candidate(Token token) {
        return "candidate-" + HexFormat.of().toHexDigits(token.invitation()) + ".key";
    }
}
