package org.cep.bench.speed;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.jspecify.annotations.Nullable;

/** What goes to a mirror and comes back, and how each end knows it. One thread uses an instance. */
sealed interface Echo {
    byte[] request(long number);

    /** The mirror's answer, or null if this is no request. */
    byte @Nullable [] reflect(byte[] bytes, int length);

    boolean answers(long number, byte[] bytes, int length);

    /** Each end publishes a stream of its own from its own address, as a CEP demands. */
    final class OfGoose implements Echo {
        private final ProbeFrame request;
        private final ProbeFrame reply;
        private final Frame frame = new Frame();

        OfGoose(MacAddress own) {
            request = ProbeFrame.goose(own, 0x1FE);
            reply = ProbeFrame.goose(own, 0x1FF);
        }

        @Override
        public byte[] request(long number) {
            return request.with(number);
        }

        @Override
        public byte @Nullable [] reflect(byte[] bytes, int length) {
            long number = length < Frame.HEADER ? -1 : request.stampOf(frame.wrap(bytes, length));
            return number < 0 ? null : reply.with(number);
        }

        @Override
        public boolean answers(long number, byte[] bytes, int length) {
            return length >= Frame.HEADER && reply.stampOf(frame.wrap(bytes, length)) == number;
        }
    }

    /** A word and a number. The answer has another word, so two mirrors cannot keep each other busy. */
    final class OfUdp implements Echo {
        private static final int LENGTH = 16;
        private static final long REQUEST = word("CEP ping");
        private static final long REPLY = word("CEP pong");

        private final ByteBuffer datagram = ByteBuffer.allocate(LENGTH);

        @Override
        public byte[] request(long number) {
            return datagram.putLong(0, REQUEST).putLong(Long.BYTES, number).array();
        }

        @Override
        public byte @Nullable [] reflect(byte[] bytes, int length) {
            return length == LENGTH && BigEndian.i64(bytes, 0) == REQUEST
                    ? datagram.putLong(0, REPLY)
                            .put(Long.BYTES, bytes, Long.BYTES, Long.BYTES)
                            .array()
                    : null;
        }

        @Override
        public boolean answers(long number, byte[] bytes, int length) {
            return length == LENGTH && BigEndian.i64(bytes, 0) == REPLY && BigEndian.i64(bytes, Long.BYTES) == number;
        }

        private static long word(String text) {
            return BigEndian.i64(text.getBytes(StandardCharsets.US_ASCII), 0);
        }
    }
}
