package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.core.crypto.Vectors.bytes;
import static org.cep.core.crypto.Vectors.flipped;
import static org.cep.core.crypto.Vectors.hex;
import static org.cep.core.crypto.Vectors.replaying;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.NamedParameterSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("schemes")
class MlDsaTest {
    private final Random random = new Random(1);
    private final byte[] seed = bytes(random, SignatureScheme.SEED_LENGTH);
    private final byte[] message = bytes(random, 150);
    private final SignatureScheme scheme;
    private final SignatureScheme.SigningKey signer;
    private final SignatureScheme.VerifyingKey verifier;

    MlDsaTest(SignatureScheme scheme) {
        this.scheme = scheme;
        signer = scheme.signingKey(Secret.copyOf(seed));
        verifier = scheme.verifyingKey(signer.publicKey());
    }

    static List<SignatureScheme> schemes() {
        return Algorithms.standard().signatures().stream()
                .flatMap(scheme -> Stream.of(scheme, JdkMlDsa.inPlaceOf(scheme)))
                .toList();
    }

    @Test
    void acceptsOnlyNistsGoodSignaturesWithAnEmptyContext() throws IOException {
        List<JsonNode> tests = Vectors.acvp("acvp-ml-dsa-sigver.json", scheme, "");

        assertThat(tests).hasSize(15).anyMatch(test -> hex(test, "context").length == 0);
        for (JsonNode test : tests) {
            assertThat(scheme.verifyingKey(hex(test, "pk")).verify(hex(test, "message"), hex(test, "signature")))
                    .isEqualTo(test.required("testPassed").asBoolean() && hex(test, "context").length == 0);
        }
    }

    @Test
    void judgesEveryOneOfNistsSignaturesUnderItsContext() throws IOException {
        assertThat(Vectors.acvp("acvp-ml-dsa-sigver.json", scheme, ""))
                .hasSize(15)
                .anyMatch(test -> test.required("testPassed").asBoolean())
                .allSatisfy(test -> assertThat(portable()
                                .verifyingKey(hex(test, "pk"), hex(test, "context"))
                                .verify(hex(test, "message"), hex(test, "signature")))
                        .isEqualTo(test.required("testPassed").asBoolean()));
    }

    @Test
    void agreesWithTheJdkOnKeysAndSignatures() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-DSA");
        generator.initialize(new NamedParameterSpec(scheme.name()), replaying(seed));
        KeyPair pair = generator.generateKeyPair();
        assertThat(pair.getPublic().getEncoded()).endsWith(signer.publicKey());

        Signature jdk = Signature.getInstance("ML-DSA");
        jdk.initSign(pair.getPrivate());
        jdk.update(message);
        assertThat(verifier.verify(message, jdk.sign())).isTrue();

        jdk.initVerify(pair.getPublic());
        jdk.update(message);
        assertThat(jdk.verify(sign(message))).isTrue();
    }

    @Test
    void signsAsTheTablesOwnRowDoes() {
        assertThat(signer.sign(message, replaying(seed)))
                .isEqualTo(portable().signingKey(Secret.copyOf(seed)).sign(message, replaying(seed)));
    }

    @Test
    void hedgesWithTheCallersRandomnessAlone() {
        assertThat(signer.sign(message, replaying(seed)))
                .hasSize(scheme.signatureLength())
                .isEqualTo(signer.sign(message, replaying(seed)))
                .isNotEqualTo(sign(message));
    }

    @Test
    void badSignaturesAreFalseAndDoNotSpoilTheKey() {
        byte[] signature = sign(message);
        List<byte[]> bad = new ArrayList<>();
        bad.add(new byte[0]);
        bad.add(Arrays.copyOf(signature, signature.length - 1));
        bad.add(Arrays.copyOf(signature, signature.length + 1));
        bad.add(bytes(random, signature.length));
        bad.add(flipped(signature, 0));
        // The end holds the hints and their counts, which the parser uses as indices.
        for (int at = signature.length - 90; at < signature.length; at++) {
            bad.add(flipped(signature, at));
        }

        for (byte[] forgery : bad) {
            assertThat(verifier.verify(message, forgery)).isFalse();
            assertThat(verifier.verify(message, signature)).isTrue();
        }
        assertThat(verifier.verify(flipped(message, 3), signature)).isFalse();
    }

    @Test
    void threadsShareAKey() {
        SecureRandom hedge = new SecureRandom();
        try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
            List<CompletableFuture<Boolean>> results = IntStream.range(0, 40)
                    .mapToObj(byte[]::new)
                    .map(text ->
                            CompletableFuture.supplyAsync(() -> verifier.verify(text, signer.sign(text, hedge)), pool))
                    .toList();
            assertThat(results).allMatch(CompletableFuture::join);
        }
    }

    @Test
    void namesAKeyOfTheWrongLength() {
        assertThatThrownBy(() -> scheme.verifyingKey(new byte[33]))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(scheme.name() + " public key has 33 bytes");
        assertThatThrownBy(() -> scheme.signingKey(Secret.copyOf(new byte[31])))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("seed has 31 bytes instead of 32");
    }

    private MlDsa portable() {
        return (MlDsa) Algorithms.standard().signature(scheme.name()).orElseThrow();
    }

    private byte[] sign(byte[] text) {
        return signer.sign(text, replaying(bytes(random, 32)));
    }
}
