package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.flipped;

import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import org.cep.core.wire.BigEndian;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("schemes")
class IdentificationTest {
    private final SecureRandom random = new SecureRandom();
    private final Secret seed = Secret.random(32, random);
    private final Identification scheme;
    private final Identification.KeyPair key;
    private final Verifier verifier;

    IdentificationTest(Identification scheme) {
        this.scheme = scheme;
        key = scheme.keyPair(seed);
        verifier = scheme.verifier(key.publicKey(), random);
    }

    static List<Identification> schemes() {
        return Algorithms.standard().identifications();
    }

    @Test
    void theKeysHolderIsAcceptedInTheListedBytes() {
        Prover prover = scheme.keyPair(seed).prover(verifier.challenge(), random);
        byte[] opening = verifier.open(prover.commitment());
        byte[] response = prover.respond(opening);
        assertThat(verifier.accepts(response)).isTrue();
        assertThat(verifier.accepts(flipped(response, 5))).isFalse();
        assertThat(verifier.accepts(new byte[0])).isFalse();
        assertThat(verifier.challenge().length + prover.commitment().length + opening.length + response.length)
                .isEqualTo(scheme.profile().outputLength())
                .isEqualTo(Map.of(1, 864, 3, 1184, 5, 1664).get(scheme.profile().level()));
    }

    @Test
    void anotherKeyIsNotAcceptedEvenIfItSkipsItsCheck() {
        byte[] response = new byte[32];
        byte[] guess = scheme.encryption().privateKey(new byte[32]).decrypt(verifier.challenge());
        verifier.open(Identification.commitment(response, guess));
        assertThat(verifier.accepts(response)).isFalse();
    }

    @Test
    void aRecordedRunDoesNotAnswerANewChallenge() {
        Prover prover = key.prover(verifier.challenge(), random);
        byte[] response = prover.respond(verifier.open(prover.commitment()));
        Verifier later = scheme.verifier(key.publicKey(), random);
        assertThat(later.accepts(response)).isFalse();
        later.open(prover.commitment());
        assertThat(later.accepts(response)).isFalse();
    }

    @Test
    void nobodyCommitsAgainAfterSeeingTheOpening() {
        byte[] response = new byte[32];
        byte[] late = Identification.commitment(response, Identification.message(verifier.open(new byte[32])));
        assertThatThrownBy(() -> verifier.open(late)).isInstanceOf(Problem.class);
        assertThat(verifier.accepts(response)).isFalse();
    }

    @Test
    void theProverWithholdsItsResponseToAnAlteredChallenge() {
        byte[] challenge = verifier.challenge();
        byte[] opening = verifier.open(new byte[32]);
        // The lowest bit changes nothing that decrypts, so only the check can notice it.
        for (int at : new int[] {0, challenge.length / 2, challenge.length - 1}) {
            Prover prover = key.prover(flipped(challenge, at), random);
            assertThatThrownBy(() -> prover.respond(opening))
                    .isInstanceOf(Problem.class)
                    .hasMessageContaining("not honestly made");
        }
    }

    @Test
    void theProverTakesOneOpening() {
        Prover prover = key.prover(verifier.challenge(), random);
        byte[] opening = verifier.open(prover.commitment());
        assertThatThrownBy(() -> prover.respond(flipped(opening, 0))).hasMessageContaining("not honestly made");
        assertThatThrownBy(() -> prover.respond(opening)).hasMessageContaining("already opened");
    }

    @Test
    void twoCommitmentsToOneChallengeDiffer() {
        assertThat(key.prover(verifier.challenge(), random).commitment())
                .isNotEqualTo(key.prover(verifier.challenge(), random).commitment());
    }

    @Test
    void malformedInputIsAProblem() {
        byte[] outOfRange = key.publicKey();
        BigEndian.put16(outOfRange, 0, 0xFFFF);
        List<Runnable> attempts = List.of(
                () -> scheme.checkPublicKey(outOfRange),
                () -> scheme.verifier(new byte[33], random),
                () -> scheme.keyPair(Secret.random(31, random)),
                () -> key.prover(new byte[33], random),
                () -> verifier.open(new byte[33]),
                () -> key.prover(verifier.challenge(), random).respond(new byte[33]));
        assertThat(attempts)
                .allSatisfy(attempt -> assertThatThrownBy(attempt::run)
                        .isInstanceOf(Problem.class)
                        .hasMessageContaining(scheme.name()));
    }
}
