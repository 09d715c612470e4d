package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgorithmsTest {
    private final Algorithms table = Algorithms.standard();

    @Test
    void findsANameInAnyCaseButOnlyForItsOwnPurpose() {
        assertThat(table.frame("chacha20-POLY1305")).map(Algorithm::name).hasValue("ChaCha20-Poly1305");
        assertThat(table.kem("ml-kem-768")).hasValue(MlKem.ML_KEM_768);
        assertThat(table.signature("ml-dsa-65")).hasValue(MlDsa.ML_DSA_65);
        assertThat(table.frame("ML-KEM-768")).isEmpty();
        assertThat(table.kem("X25519")).isEmpty();
    }

    @Test
    void slhDsaIsVerifiedButIsNoIdentityOfACep() {
        assertThat(table.signature("slh-dsa-sha2-128f")).isPresent();
        assertThat(table.identity("slh-dsa-sha2-128f")).isEmpty();
        assertThat(table.authoritySignatures()).hasSize(9).startsWith(MlDsa.ML_DSA_44);
        assertThat(table.names()).noneMatch(name -> name.startsWith("SLH"));
    }

    @Test
    void eachIdentityHasTheIdentificationOfItsLevel() {
        assertThat(table.signatures())
                .map(identity -> table.identificationFor(identity).orElseThrow().name())
                .containsExactly("K-PKE-512", "K-PKE-768", "K-PKE-1024");
    }

    /** Stored seeds and other releases rely on these. The values are from Python's hashlib. */
    @Test
    void whatIsDerivedFromASeedNeverChanges() {
        byte[] zeros = new byte[32];
        Secret seed = Secret.copyOf(zeros);
        HexFormat hex = HexFormat.of();
        assertThat(hex.formatHex(table.identification("K-PKE-768")
                        .orElseThrow()
                        .keyPair(seed)
                        .publicKey()))
                .endsWith("c13746de28c9b9e85f8a4ca62bc85fccdcf0734c76281e35656d844aa08aeafe");
        assertThat(hex.formatHex(table.signature("SLH-DSA-SHA2-128f")
                        .orElseThrow()
                        .signingKey(seed)
                        .publicKey()))
                .startsWith("4414c1d5c9a7fda39e5c53b0dea35f22");
        assertThat(hex.formatHex(Identification.commitment(zeros, Identification.message(zeros))))
                .isEqualTo("618ad37c1f25c29b8d94724b471d8ece1533db6904e7bdee91907f78d96bd98c");
        assertThat(Psk.of(seed).id()).hasToString("9910b69288751ff9");
    }

    @Test
    void noTwoKemsShareAnIdentifier() {
        assertThat(Stream.concat(table.kems().stream(), Catalogue.benchmarkKems().stream())
                        .map(Kem::id))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "SIKE, 2022",
        "SIKEp434, 2022",
        "sike-p751, 2022",
        "Classic McEliece, 2026",
        "classic-mceliece-348864, 2026",
        "mceliece6688128f, 2026",
        "x25519, X-Wing",
        "SLH-DSA, authority",
        "SLH-DSA-SHAKE-128s, authority"
    })
    void saysWhyAFamilyIsRefused(String name, String reason) {
        assertThat(Catalogue.refusal(name).orElseThrow()).contains(reason);
    }

    @Test
    void refusesNothingThatItOffers() {
        assertThat(table.names()).allMatch(name -> Catalogue.refusal(name).isEmpty());
        assertThat(Catalogue.refusal("X25519MLKEM768")).isEmpty();
    }

    @Test
    void signedFramesUseTheSchemeOfTheirName() {
        assertThat(table.frames())
                .hasSize(8)
                .allSatisfy(
                        row -> assertThat(Optional.ofNullable(row.signature())).isEqualTo(table.signature(row.name())));
    }

    @Test
    void listsItsNamesWithoutBouncyCastle() throws Exception {
        URL[] core = {Algorithms.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader bare = new URLClassLoader(core, ClassLoader.getPlatformClassLoader())) {
            Class<?> algorithms = bare.loadClass(Algorithms.class.getName());
            Object standard = algorithms.getMethod("standard").invoke(null);

            assertThat(algorithms.getMethod("names").invoke(standard)).isEqualTo(table.names());
        }
    }
}
