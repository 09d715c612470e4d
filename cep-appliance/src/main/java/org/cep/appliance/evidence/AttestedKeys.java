package org.cep.appliance.evidence;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.keys.KeyStatement;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** The statements of some evidence files, less any that cannot be traced to the authority's key. */
public final class AttestedKeys {
    static final int MAX_STATEMENTS = 100_000;

    private final Identity authority;
    private final Algorithms algorithms;
    private final Map<Integer, Set<AttestedKey>> byKeyId = new HashMap<>();
    private final Set<Long> revoked = new HashSet<>();
    private int statements;

    public AttestedKeys(Identity authority, Algorithms algorithms) {
        this.authority = authority;
        this.algorithms = algorithms;
    }

    /** A damaged or foreign record does not spoil the others, but a file with nothing of use is an error. */
    public void read(Path file, Consumer<String> warnings) throws IOException {
        Reading reading = new Reading();
        EvidenceFile.read(file, reading::directory, reading::statement);
        if (reading.taken == 0) {
            throw new Problem(file + ": no statement in it can be traced to this authority's key"
                    + (reading.fault.isEmpty() ? "" : ": " + reading.fault));
        }
        if (reading.ignored > 0) {
            warnings.accept(file + ": ignored " + reading.ignored + " of its statements: " + reading.fault);
        }
    }

    /** Owners choose their ids, so several can have the same. */
    Set<AttestedKey> forKey(int keyId) {
        return byKeyId.getOrDefault(keyId, Set.of());
    }

    /** Whether any directory of the evidence revokes this CEP. */
    boolean isRevoked(AttestedKey.Sender sender) {
        return revoked.contains(sender.cepId());
    }

    /** No shorter body can hold a signature. */
    int shortestSignedBody() {
        return 2
                + algorithms.frames().stream()
                        .map(FrameAlgorithm::signature)
                        .filter(Objects::nonNull)
                        .mapToInt(SignatureScheme::signatureLength)
                        .min()
                        .orElseThrow();
    }

    private void add(Statement statement, SignedDirectory signed) {
        KeyStatement key = statement.key();
        String name = "the statement of key " + HexFormat.of().toHexDigits(key.keyId());
        Directory directory = signed.directory();
        Binding owner = directory
                .byCepId(statement.owner())
                .filter(_ -> statement.directory().equals(signed.digest()))
                .orElseThrow(() -> new Problem(name + " has no directory that binds its owner"));
        if (!key.isSignedBy(owner, algorithms)) {
            throw new Problem(name + " is not signed by " + owner.name());
        }
        SignatureScheme scheme = algorithms
                .frame(key.algorithm())
                .map(FrameAlgorithm::signature)
                .orElseThrow(() -> new Problem(
                        name + " is for " + Text.quote(key.algorithm()) + ", which this release cannot verify"));
        // A key that cannot be read is refused here, and not in the middle of a capture.
        scheme.verifyingKey(key.verificationKey().array());
        byKeyId.computeIfAbsent(key.keyId(), _ -> new LinkedHashSet<>())
                .add(new AttestedKey(
                        new AttestedKey.Sender(owner.name(), owner.cepId(), directory.bus()),
                        owner.devices(),
                        directory.serial(),
                        scheme,
                        key.verificationKey()));
    }

    /** One pass over one file. */
    private final class Reading {
        private @Nullable SignedDirectory current;
        private String fault = "";
        private int taken;
        private int ignored;

        void directory(byte[] stored) {
            try {
                current = SignedDirectory.decode(stored, authority, algorithms);
                current.directory().revocations().forEach(revocation -> revoked.add(revocation.cepId()));
            } catch (Problem problem) {
                current = null;
                note(problem);
            }
        }

        void statement(byte[] stored) {
            if (++statements > MAX_STATEMENTS) {
                throw new Problem("the evidence has more than " + MAX_STATEMENTS + " statements; give fewer files");
            }
            try {
                if (current == null) {
                    throw new Problem("a statement has no directory");
                }
                add(Statement.decode(stored), current);
                taken++;
            } catch (Problem problem) {
                ignored++;
                note(problem);
            }
        }

        private void note(Problem problem) {
            fault = fault.isEmpty() ? Failures.describe(problem) : fault;
        }
    }
}
