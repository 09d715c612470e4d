package org.cep.appliance.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.frame.MacAddress;
import org.cep.core.keys.Attestation;
import org.cep.core.rig.Frames;
import org.cep.host.file.AuthorityKeyFile;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Yaml;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyTest {
    private static final int IN_THE_BODY = 8 * 100;

    private Case bay;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        bay = new Case(folder);
    }

    @Test
    void receiversEvidenceNamesTheSenderAcrossARekey() throws IOException {
        bay.relay.choices().rekeyAfterSeconds(2);
        bay.relay.reload();
        List<byte[]> before = bay.trip(300);
        bay.rig.passMillis(3000);
        List<byte[]> after = bay.trip(301);
        assertThat(Frames.keyId(after.getFirst())).isNotEqualTo(Frames.keyId(before.getFirst()));
        bay.export(bay.breaker.attestations());

        Case.Ran ran = bay.verify(join(before, after));

        assertThat(ran.out())
                .containsPattern(
                        "valid +2 +relay +02:00:00:00:00:01 +01:0c:cd:01:00:01 +goose TRIP +#1 stNum 300 sqNum 7 +#3 stNum 301 sqNum 7")
                .contains(Report.NOT_PROVED);
        assertThat(ran.status()).isZero();
    }

    @Test
    void switchesMayRetagReorderRepeatAndAddTrailers() throws IOException {
        bay.export(bay.relay.attestations());
        List<byte[]> trip = bay.trip(1);
        byte[] head = Frames.withoutTag(trip.getFirst());
        byte[] tail = Frames.withTrailer(Frames.withTag(trip.getLast(), "88a80009"), "0001a08e88fb");

        assertThat(verdicts(0, List.of(tail, tail, head, trip.getFirst())))
                .containsExactly("3+1 valid relay", "4+2 repeated relay");
    }

    @Test
    void otherTrafficIsVerifiedBehindAnyTags() throws IOException {
        bay.export(bay.relay.attestations());
        byte[] frame =
                Frames.withTag(Frames.withTag(Frames.unicast(bay.relay, bay.breaker, 1400), "81000005"), "88a80009");

        assertThat(verdicts(0, bay.relay.send(frame))).containsExactly("1+2+3 valid relay");
    }

    @Test
    void forgedPiecesDoNotSpoilTheGenuineFrame() throws IOException {
        bay.export(bay.relay.attestations());
        List<byte[]> trip = bay.trip(1);
        List<byte[]> forged =
                trip.stream().map(piece -> Frames.flipped(piece, IN_THE_BODY)).toList();

        assertThat(verdicts(Verification.FALSE_FRAMES, join(forged, trip)))
                .containsExactly("3+4 valid relay", "1+2 bad-signature -");
    }

    @Test
    void floodOfForgedPiecesAccusesNobody() throws IOException {
        bay.export(bay.relay.attestations());
        List<byte[]> trip = bay.trip(1);
        List<byte[]> flood = IntStream.range(0, PieceCandidates.MAX_VERSIONS)
                .mapToObj(bit -> Frames.flipped(trip.getFirst(), IN_THE_BODY + bit))
                .toList();

        assertThat(verdicts(Verification.UNPROVEN, join(flood, trip)))
                .singleElement()
                .asString()
                .endsWith("+18 incomplete -");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 31})
    void changedDestinationOrCounterIsABadSignature(int at) throws IOException {
        bay.export(bay.relay.attestations());

        assertThat(verdicts(
                        Verification.FALSE_FRAMES,
                        bay.trip(1).stream()
                                .map(piece -> Frames.flipped(piece, 8 * at))
                                .toList()))
                .containsExactly("1+2 bad-signature -");
    }

    @Test
    void signerIsNamedWhenItsSourceIsNotBound() throws IOException {
        Binding binding = bay.relay.binding();
        SignedDirectory other = bay.rig.change(directory -> directory.with(
                binding.withRole(binding.role().withDevices(List.of(new MacAddress(0x0200_0000_0099L))))));
        bay.export(bay.relay.attestations().stream()
                .map(kept -> new Attestation(kept.publisher(), kept.statement(), other))
                .toList());

        assertThat(verdicts(Verification.FALSE_FRAMES, bay.trip(1))).containsExactly("1+2 source-not-bound relay");
    }

    @Test
    void whatCannotBeCheckedIsToldFromWhatIsNotSigned() throws IOException {
        bay.export(bay.relay.attestations());
        byte[] half = bay.trip(1).getFirst();
        bay.relay.boot();
        bay.rig.passMillis(500);
        List<byte[]> unsigned = join(
                bay.breaker.send(Frames.goose(bay.breaker)),
                bay.breaker.send(Frames.unicast(bay.breaker, bay.relay, 1514)));

        assertThat(verdicts(
                        Verification.UNPROVEN,
                        join(join(bay.trip(2), unsigned), List.of(half, Arrays.copyOf(half, 99), new byte[3]))))
                .containsExactly(
                        "1+2 no-statement -", "3 not-signed -", "4+5 not-signed -", "7 incomplete -", "6 incomplete -");
        assertThat(bay.verify(unsigned).status()).isEqualTo(Verification.UNPROVEN);
    }

    @Test
    void statementCannotBePinnedOnAnotherCep() throws IOException {
        Attestation real = bay.relay.attestations().getFirst();
        bay.export(List.of(new Attestation(bay.breaker.binding().cepId(), real.statement(), real.directory())));

        Case.Ran ran = bay.verify(bay.trip(1));

        assertThat(ran.err()).contains("bay.evidence: no statement", "is not signed by breaker");
        assertThat(ran.status()).isOne();
    }

    @Test
    void firstKeyOfTheAuthorityVerifiesWhatItsSuccessorSigned() throws IOException {
        Signer successor = bay.rig.signer("ML-DSA-65");
        Directory rotated = bay.rig.directory().with(Succession.sign(1, bay.rig.authority(), successor.identity()));
        Attestation real = bay.relay.attestations().getFirst();
        bay.export(
                List.of(new Attestation(real.publisher(), real.statement(), SignedDirectory.sign(rotated, successor))));

        assertThat(verdicts(0, bay.trip(1))).containsExactly("1+2 valid relay");
    }

    @Test
    void anotherAuthoritysKeyVerifiesNothing() throws IOException {
        bay.export(bay.relay.attestations());
        Files.writeString(
                bay.key(), AuthorityKeyFile.encode(bay.rig.signer("ML-DSA-44").identity()));

        Case.Ran ran = bay.verify(bay.trip(1));

        assertThat(ran.err()).contains("no statement in it can be traced to this authority's key");
        assertThat(ran.status()).isOne();
    }

    @Test
    void keyFileSurvivesAnEditorButNotAnEdit() throws IOException {
        bay.export(bay.relay.attestations());
        String key = Files.readString(bay.key());
        Files.writeString(bay.key(), "\uFEFF" + key.replace("\n", "\r\n"));
        assertThat(bay.verify(bay.trip(1)).status()).isZero();

        Files.writeString(bay.key(), key.replace("ML-DSA-44", "ML-DSA-65"));
        assertThat(bay.verify(bay.trip(2)).err()).contains("authority.yaml:4", "not the fingerprint");
    }

    @Test
    void evidenceThatIsCutShortIsRefused() throws IOException {
        bay.export(bay.relay.attestations());
        byte[] whole = Files.readAllBytes(bay.evidence());
        Files.write(bay.evidence(), Arrays.copyOf(whole, whole.length - 1));

        assertThat(bay.verify(bay.trip(1)).err()).endsWith("bay.evidence: it is cut short\n");
    }

    @Test
    void jsonHasEachFrameAndEachStream() throws IOException {
        bay.export(bay.relay.attestations());
        String json =
                bay.verify(join(bay.trip(5), bay.trip(6)), "--json", "--frames").out();

        Mapping report = Yaml.parse(json.getBytes(StandardCharsets.UTF_8), "report")
                .mapping("frames", "version", "authority", "streams", "totals", "unlisted", "others", "caveat");

        assertThat(report.require("frames").items())
                .extracting(frame -> frame.peek("stNum").orElseThrow().text())
                .containsExactly("5", "6");
        assertThat(json.replaceAll("\\s", ""))
                .contains(
                        "\"streams\":[{\"verdict\":\"valid\",\"signer\":{\"name\":\"relay\"",
                        "\"count\":2",
                        "\"totals\":{\"valid\":2,");
    }

    private List<String> verdicts(int status, List<byte[]> frames) throws IOException {
        Case.Ran ran = bay.verify(frames, "--frames");
        assertThat(ran.status()).as(ran.out() + ran.err()).isEqualTo(status);
        return ran.out()
                .lines()
                .takeWhile(line -> !line.startsWith("Authority"))
                .filter(line -> !line.isEmpty())
                .map(line -> String.join(" ", List.of(line.split("  ")).subList(0, 3)))
                .toList();
    }

    private static List<byte[]> join(List<byte[]> first, List<byte[]> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
