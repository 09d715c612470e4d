package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.BigEndian;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A readable envelope is a PRP frame if its content is one. */
class PrpTrailerTest {
    private final Rig rig = new Rig();
    private final Cep sender = rig.enrol("sender");
    private final Cep receiver = rig.enrol("receiver");

    @BeforeEach
    void start() {
        rig.start();
    }

    @ParameterizedTest
    @CsvSource({"'', 0, 10, 42", "'', 9, 11, 42", "81008005, 0, 11, 44", "81008005, 9, 10, 44"})
    void envelopeEndsInTheTrailerAndIsRestoredWithOrWithoutIt(String tag, int padding, int lan, int growth) {
        for (int sequence : new int[] {0, 0x88B5, 0xFFFF}) {
            byte[] frame = Frames.withPrpTrailer(sampledValues(tag, 120, padding), sequence, lan);
            byte[] envelope = sender.seal(frame);
            assertThat(envelope)
                    .hasSize(frame.length + growth + 8)
                    .isEqualTo(Frames.withPrpTrailer(stripped(envelope), sequence, lan));
            assertThat(receiver.receive(List.of(envelope))).containsExactly(frame);
            assertThat(receiver.receive(List.of(stripped(sender.seal(frame))))).containsExactly(frame);
        }
    }

    @ParameterizedTest
    @CsvSource({"''", "81008005"})
    void noAlteredBitChangesWhatTheDeviceGets(String tag) {
        byte[] frame = Frames.withPrpTrailer(sampledValues(tag, 60, 0), 7, 0xA);
        int length = sender.seal(frame).length;
        for (int bit = 8 * Packets.view(frame).payloadOffset(); bit < 8 * length; bit++) {
            List<byte[]> delivered = receiver.receive(List.of(Frames.flipped(sender.seal(frame), bit)));
            if (bit < 8 * (length - 6)) {
                assertThat(delivered).isEmpty();
            } else {
                assertThat(delivered).containsExactly(frame);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"'', 1514", "81008005, 1518", "88a80005, 1514"})
    void everyLengthUpToFullSizeFitsTheBus(String tag, int longest) {
        rig.setBusMtu(1506);
        for (int length = 1440; length <= 1518; length++) {
            byte[] frame = Frames.withPrpTrailer(sampledValues(tag, length, 0), length, 0xB);
            List<byte[]> envelopes = sender.send(frame);
            assertThat(envelopes).allMatch(envelope -> envelope.length <= longest);
            assertThat(receiver.receive(envelopes)).containsExactly(frame);
        }
    }

    @Test
    void whatOnlyLooksLikeATrailerIsCarriedAsPayload() {
        byte[] insideTheApdu = Frames.withPrpTrailer(sampledValues("", 120, -6), 7, 0xA);
        byte[] wrongSize = Frames.withTrailer(sampledValues("", 120, 0), "0007a00188fb");
        byte[] noLan = Frames.withPrpTrailer(sampledValues("", 120, 0), 7, 0xC);
        for (byte[] frame : List.of(insideTheApdu, wrongSize, noLan)) {
            byte[] envelope = sender.seal(frame);
            assertThat(envelope).hasSize(frame.length + 40 + 8);
            assertThat(receiver.receive(List.of(envelope))).containsExactly(frame);
        }
    }

    @Test
    void formThatPromisesASequenceNumberNeedsOne() {
        byte[] envelope = sender.seal(sampledValues("", 120, 0));
        envelope[120 + 3] |= 0x10;
        assertThat(receiver.fromBus(envelope)).isEqualTo(Drop.MALFORMED);
    }

    private byte[] sampledValues(String tag, int length, int padding) {
        byte[] frame = Frames.of(Frames.MULTICAST, sender.address(), tag + "88ba4000", length);
        int header = Packets.view(frame).payloadOffset();
        BigEndian.put16(frame, header + 2, length - header - padding);
        return frame;
    }

    private static byte[] stripped(byte[] frame) {
        return Arrays.copyOf(frame, frame.length - 6);
    }
}
