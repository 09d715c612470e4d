package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.flipped;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.cep.core.wire.Problem;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SlhDsaTest {
    private static final byte[] MESSAGE = {1, 2, 3};

    private final SecureRandom random = new SecureRandom();

    static List<SignatureScheme> schemes() {
        return Algorithms.standard().authorityOnly();
    }

    @ParameterizedTest
    @MethodSource("schemes")
    void theKeyOfASeedSignsInTheListedSizes(SignatureScheme scheme) {
        Secret seed = Secret.random(32, random);
        byte[] publicKey = scheme.signingKey(seed).publicKey();
        byte[] signature = scheme.signingKey(seed).sign(MESSAGE, random);
        SignatureScheme.VerifyingKey verifier = scheme.verifyingKey(publicKey);
        assertThat(publicKey).hasSize(scheme.profile().publicKeyLength());
        assertThat(signature).hasSize(scheme.signatureLength());
        assertThat(verifier.verify(MESSAGE, signature)).isTrue();
        assertThat(verifier.verify(flipped(MESSAGE, 0), signature)).isFalse();
        assertThat(verifier.verify(MESSAGE, flipped(signature, 100))).isFalse();
        assertThat(verifier.verify(MESSAGE, Arrays.copyOf(signature, signature.length + 1)))
                .isFalse();
        assertThatThrownBy(() -> scheme.verifyingKey(new byte[33])).isInstanceOf(Problem.class);
    }
}
