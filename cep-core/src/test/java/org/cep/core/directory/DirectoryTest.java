package org.cep.core.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;

class DirectoryTest {
    private final Rig rig = new Rig();
    private final Binding relay = rig.enrol("relay").binding();
    private final Binding cepId = rig.enrol("unit").binding();

    @Test
    void resolvesByNameAndByAddressHoweverItIsWritten() {
        assertThat(rig.directory().resolve("relay")).contains(relay);
        assertThat(rig.directory().resolve("02-00-00-00-00-02")).contains(cepId);
        assertThat(rig.directory().resolve("02:00:00:00:00:03")).isEmpty();
        assertThat(rig.directory().resolve("nobody")).isEmpty();
    }

    @Test
    void addressIsBoundOnceAndARevokedKeyNeverAgain() {
        assertThatThrownBy(
                        () -> rig.directory().with(cepId.withRole(cepId.role().withDevices(relay.devices()))))
                .hasMessage("02:00:00:00:00:01 is bound to both relay and unit");
        assertThatThrownBy(() -> rig.directory().with(Revocation.of(cepId)).with(cepId))
                .hasMessageContaining("revoked or bound twice");
    }

    @Test
    void deltaBetweenAnyTwoEditionsGivesTheLaterOne() {
        List<SignedDirectory> publishedDirectories = new ArrayList<>(List.of(rig.signed()));
        rig.enrol("third");
        publishedDirectories.add(rig.signed());
        publishedDirectories.add(rig.change(directory -> directory.with(relay.withControl(Rig.STRANGER))));
        publishedDirectories.add(rig.change(directory -> directory.with(Revocation.of(cepId))));

        for (int from = 0; from < publishedDirectories.size(); from++) {
            for (SignedDirectory target : publishedDirectories.subList(from + 1, publishedDirectories.size())) {
                Delta delta = Delta.between(publishedDirectories.get(from), target);
                Map<String, Bytes> base = delta.base().length() == 0
                        ? Map.of()
                        : publishedDirectories.get(from).directory().entries();
                assertThat(delta.applyTo(base).encode()).isEqualTo(target.encode());
                assertThat(target.directory()
                                .follows(publishedDirectories.get(from).directory()))
                        .isTrue();
                assertThat(publishedDirectories.get(from).directory().follows(target.directory()))
                        .isFalse();
            }
        }
    }

    @Test
    void entryOfALaterReleaseIsKept() {
        Map<String, Bytes> entries = new HashMap<>(rig.directory().entries());
        entries.put("future/thing", Bytes.of(new byte[] {1}));
        byte[] stored = rig.change(_ -> new Directory("default", 3, entries)).encode();

        assertThat(decode(stored).encode()).isEqualTo(stored);
    }

    @Test
    void damagedOrLaterStoredDirectoryIsRefused() {
        byte[] stored = rig.signed().encode();
        for (int at = 0; at < stored.length; at += at < 70 ? 1 : 97) {
            byte[] damaged = Frames.flipped(stored, 8 * at);
            byte[] cut = Arrays.copyOf(stored, at);
            assertThatThrownBy(() -> decode(damaged)).isInstanceOf(Problem.class);
            assertThatThrownBy(() -> decode(cut)).isInstanceOf(Problem.class);
        }
        stored[0] = 9;
        assertThatThrownBy(() -> decode(stored)).hasMessageContaining("has version 9");
    }

    private SignedDirectory decode(byte[] stored) {
        return SignedDirectory.decode(stored, rig.authority().identity(), rig.algorithms());
    }
}
