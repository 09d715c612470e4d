package org.cep.system.retrofit;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.Frame;
import org.cep.core.wire.BigEndian;

/** The redundancy control trailer: a sequence number, the LAN and the size of the payload, and 0x88FB. */
final class Prp {
    static final int LAN_A = 0xA;
    static final int LAN_B = 0xB;
    private static final int TRAILER = 6;
    private static final short SUFFIX = (short) 0x88FB;

    private Prp() {}

    static byte[] withTrailer(byte[] frame, int sequence, int lan) {
        int size =
                frame.length + TRAILER - new Frame().wrap(frame, frame.length).payloadOffset();
        return ByteBuffer.allocate(frame.length + TRAILER)
                .put(frame)
                .putShort((short) sequence)
                .putShort((short) (lan << 12 | size))
                .putShort(SUFFIX)
                .array();
    }

    /** Joins a singly attached port to two LANs. It knows nothing of envelopes. */
    static final class RedBox {
        private final Tap interlink;
        private final Set<List<Long>> seen = new HashSet<>();
        private int sequence;
        private int discarded;
        volatile List<Integer> workingLans = List.of(LAN_A, LAN_B);
        volatile boolean strips = true;

        RedBox(Tap interlink) {
            this.interlink = interlink;
        }

        void sendTo(RedBox far) {
            interlink.listen((frame, length, _) -> {
                sequence++;
                workingLans.forEach(lan -> far.receive(withTrailer(Arrays.copyOf(frame, length), sequence, lan)));
            });
        }

        synchronized int discarded() {
            return discarded;
        }

        private synchronized void receive(byte[] frame) {
            if (seen.add(List.of(BigEndian.u48(frame, 6), (long) BigEndian.u16(frame, frame.length - TRAILER)))) {
                interlink.send(strips ? Arrays.copyOf(frame, frame.length - TRAILER) : frame);
            } else {
                discarded++;
            }
        }
    }
}
