package org.cep.appliance.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.keys.Attestation;
import org.cep.core.keys.KeyStatement;
import org.cep.host.file.StateDirectory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvidenceStoreTest {
    private static final long SMALL = 100_000;

    private Case bay;
    private StateDirectory folder;

    @BeforeEach
    void start(@TempDir Path temporary) throws IOException {
        bay = new Case(temporary);
        folder = EvidenceStore.folderIn(bay.state());
    }

    @Test
    void restartKeepsEachThingOnceAndSweepsUp() throws IOException {
        new EvidenceStore(folder, SMALL).keep(attestation(1, 1, bay.rig.signed()));
        folder.write("directory-0000000000000000", new byte[1]);
        folder.write("statement-half.new", new byte[1]);

        EvidenceStore store = new EvidenceStore(folder, SMALL);
        store.keep(attestation(1, 1, bay.rig.signed()));
        store.keep(attestation(1, 2, bay.rig.signed()));

        assertThat(Entry.in(folder)).extracting(Entry::number).containsExactly(1L, 2L);
        assertThat(folder.path().toFile().list()).hasSize(3);
    }

    @Test
    void busiestOwnerGivesWayWithTheDirectoriesThatOnlyItNeeded() throws IOException {
        new EvidenceStore(folder, SMALL).keep(attestation(1, 0, bay.rig.signed()));
        for (int key = 1; key <= 20; key++) {
            new EvidenceStore(folder, SMALL)
                    .keep(attestation(
                            2, key, bay.rig.change(directory -> directory.withSerial(directory.serial() + 1))));
        }

        List<Entry> kept = Entry.in(folder);
        assertThat(kept)
                .extracting(Entry::number)
                .startsWith(1L)
                .endsWith(20L, 21L)
                .doesNotContain(2L);
        assertThat(folder.path().toFile().listFiles()).hasSize(2 * kept.size());
        assertThat(Stream.of(folder.path().toFile().listFiles())
                        .mapToLong(file -> file.length())
                        .sum())
                .isLessThan(SMALL);
    }

    @Test
    void failingDiskRaisesAnAlarmAndLosesOnlyWhatCannotWait() throws Exception {
        Files.createDirectories(bay.state());
        Files.createFile(folder.path());
        EvidenceWriter writer = new EvidenceWriter(bay.state());
        SignedDirectory directory = bay.rig.signed();
        writer.accept(attestation(1, 1, directory));
        IntStream.range(0, EvidenceWriter.MAX_WAITING).forEach(_ -> writer.accept(attestation(1, 2, directory)));
        await(() -> writer.alarm().orElseThrow().detail().contains("in the way; key statements lost: 1"));

        Files.delete(folder.path());
        await(() -> writer.alarm().isEmpty());

        assertThat(Entry.in(folder)).hasSize(2);
    }

    @Test
    void exportNeverOverwritesAndSaysWhenThereIsNothing() throws IOException {
        assertThat(bay.export().err()).contains("holds no evidence");
        Files.writeString(bay.evidence(), "earlier");

        assertThat(bay.export(bay.relay.attestations()).err()).contains("in the way");
        assertThat(bay.evidence()).hasContent("earlier");
    }

    private Attestation attestation(long owner, int keyId, SignedDirectory directory) {
        KeyStatement real = bay.relay.attestations().getFirst().statement();
        return new Attestation(
                owner,
                new KeyStatement(keyId, real.scope(), real.algorithm(), real.verificationKey(), real.signature()),
                directory);
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        for (int tries = 0; !condition.getAsBoolean(); tries++) {
            assertThat(tries).isLessThan(6000);
            Thread.sleep(10);
        }
    }
}
