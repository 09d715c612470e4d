package org.cep.appliance.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.Secret;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Problem;
import org.cep.host.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProtectionSectionTest {
    private static final byte[] KEY = Hashes.sha256(new byte[0]);
    private static final String DIGITS = HexFormat.of().formatHex(KEY);

    @TempDir
    private Path folder;

    private Protection read(String settings) {
        String file = "state: s\nports: {device: a, bus: b}\ncontrol: {listen: '192.0.2.1:1'}\nprotection: {" + settings
                + "}";
        return ConfigFile.read(file.getBytes(StandardCharsets.UTF_8), folder.resolve("cep.yaml"))
                .protection();
    }

    private Protection withKeyFile(byte[] contents, String permissions) throws IOException {
        Path file = Files.write(folder.resolve("site.key"), contents);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions));
        return read("psk-file: site.key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            algorithm: [HMAC-SHA256, aes256gcm]  | AES-256-GCM  | ChaCha20-Poly1305
            accept: [ML-KEM-768, AES-256-GMAC]   | AES-256-GMAC | HMAC-SHA256
            accept: {algorithm: AES-256-CCM}     | AES-256-CCM  | ChaCha20-Poly1305
            """)
    void refusesAesByNameOnAProcessorWithoutIt(String settings, String name, String instead) {
        assertThatThrownBy(() -> readWithoutAes(settings))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("cep.yaml:1: " + name + " is refused on this processor")
                .hasMessageEndingWith("choose " + instead);
    }

    @Test
    void acceptsNoAesFromPeersOnAProcessorWithoutIt() throws IOException {
        assertThat(readWithoutAes("accept: {kem: X-Wing}").accept())
                .contains("ChaCha20-Poly1305")
                .noneMatch(name -> name.contains("AES"));
    }

    private Protection readWithoutAes(String settings) throws IOException {
        Path cpuinfo = Files.writeString(folder.resolve("cpuinfo"), "Features\t: fp asimd evtstrm crc32 cpuid\n");
        return ProtectionSection.read(
                Yaml.parse(settings.getBytes(StandardCharsets.UTF_8), "cep.yaml"), new HostCiphers(cpuinfo), folder);
    }

    @Test
    void takesKemsOfEveryFamily() {
        assertThat(read("kem: [hqc128, BIKE_L5, xwing]").kems())
                .map(Algorithm::name)
                .containsExactly("HQC-128", "BIKE-L5", "X-Wing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kem: SIKEp434                      | broken in 2022
            kem: [ML-KEM-768, X25519]          | a quantum computer breaks it
            kem: Classic-McEliece-348864       | key-recovery attacks
            accept: [McEliece-460896]          | key-recovery attacks
            identity: SLH-DSA-SHA2-128f        | for the authority alone
            psk-file: absent.key               | absent.key: no such file
            psk-file: .                        | is not a file
            """)
    void saysWhyASettingIsRefused(String settings, String reason) {
        assertThatThrownBy(() -> read(settings))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("cep.yaml:4", reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsASiteKeyHoweverItWasSaved(String encoding) throws IOException {
        String typed =
                "\uFEFF" + DIGITS.substring(0, 60).toUpperCase(Locale.ROOT) + "\r\n " + DIGITS.substring(60) + "\r\n";
        assertThat(withKeyFile(typed.getBytes(Charset.forName(encoding)), "rw-------")
                        .psk())
                .hasValue(Psk.of(Secret.copyOf(KEY)));
        assertThat(read("").psk()).isEmpty();
    }

    static Stream<Arguments> badKeyFiles() {
        return Stream.of(
                Arguments.of(DIGITS, "rw-r--r--", "open to other users"),
                Arguments.of(DIGITS, "rw--w----", "open to other users"),
                Arguments.of("", "rw-------", "has 0 digits"),
                Arguments.of(DIGITS.substring(0, 62), "rw-------", "has 62 digits"),
                Arguments.of(DIGITS + "0", "rw-------", "has 65 digits"),
                Arguments.of(DIGITS + "=", "rw-------", "other than hexadecimal"),
                Arguments.of("deadbeef".repeat(8), "rw-------", "is not random"),
                Arguments.of(DIGITS.repeat(65), "rw-------", "at most 4096 bytes"));
    }

    @ParameterizedTest
    @MethodSource("badKeyFiles")
    void refusesABadSiteKeyWithoutShowingIt(String contents, String permissions, String reason) {
        assertThatThrownBy(() -> withKeyFile(contents.getBytes(StandardCharsets.UTF_8), permissions))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("site.key", reason)
                .hasMessageNotContaining(DIGITS.substring(0, 8));
    }

    @Test
    void aKeyPastedInPlaceOfItsPathIsNotShown() {
        assertThatThrownBy(() -> read("psk-file: " + DIGITS))
                .hasMessageContaining("not the key itself")
                .hasMessageNotContaining(DIGITS.substring(0, 8));
    }
}
