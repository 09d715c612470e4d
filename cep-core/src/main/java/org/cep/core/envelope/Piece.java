package org.cep.core.envelope;

import java.util.Arrays;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;

/**
 * What a wrapped envelope shows to someone who lacks its key. Nothing in it is authentic.
 *
 * @param body plain or encrypted: the envelope does not say
 */
public record Piece(Whole whole, int index, Bytes body) {
    /** What the pieces of one frame have in common, and a signature covers. */
    public record Whole(MacAddress destination, MacAddress source, int keyId, long counter, int pieces) {
        /** The frame with this body, less any VLAN tag that travelled only in front of the envelope. */
        public Frame frame(byte[] body, int length) {
            byte[] bytes = new WireWriter()
                    .u48(destination.bits())
                    .u48(source.bits())
                    .fixed(body, 0, length)
                    .toArray();
            return new Frame()
                    .wrap(
                            Arrays.copyOf(bytes, Math.max(Frame.HEADER, bytes.length)),
                            Math.max(Frame.HEADER, bytes.length));
        }

        /** Whether the joined body ends in this key's signature on the rest. */
        public boolean isSigned(byte[] body, SignatureScheme scheme, SignatureScheme.VerifyingKey key) {
            int length = body.length - scheme.signatureLength();
            if (length < 2) {
                return false;
            }
            Frame frame = frame(body, length);
            return key.verify(
                    Sealer.toBeSigned(frame.bytes(), Frame.ADDRESSES, frame.length(), keyId, counter),
                    Arrays.copyOfRange(body, length, body.length));
        }
    }

    /** Copies from a well-formed wrapped envelope. */
    public static Piece of(Envelope envelope) {
        Frame frame = envelope.frame();
        int from = envelope.bodyOffset();
        return new Piece(
                new Whole(
                        new MacAddress(frame.destination()),
                        new MacAddress(frame.source()),
                        envelope.keyId(),
                        envelope.counter(),
                        envelope.pieceCount()),
                envelope.pieceIndex(),
                Bytes.of(Arrays.copyOfRange(frame.bytes(), from, from + envelope.bodyLength())));
    }
}
