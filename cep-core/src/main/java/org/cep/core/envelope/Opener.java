package org.cep.core.envelope;

import static org.cep.core.frame.Frame.ADDRESSES;
import static org.cep.core.frame.Frame.VLAN_TAG;

import java.util.Arrays;
import java.util.function.LongConsumer;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Sha256;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.PrpTrailer;
import org.cep.core.wire.BigEndian;

/** Checks an envelope's tags and restores the frame inside. The caller checks any signature, then moves the window. */
public final class Opener {
    private final Reassembly reassembly;
    private final byte[] nonce = new byte[FrameCipher.NONCE_LENGTH];
    private final Sha256 hash = new Sha256();
    private final byte[] summary = new byte[Envelope.MAX_SUMMARY];
    private final byte[] covered = new byte[Sealer.BUFFER];
    private final byte[] body = new byte[Sealer.BUFFER];
    private final byte[] restored = new byte[Sealer.BUFFER + Frame.HEADER + 2 * VLAN_TAG];
    private final Frame frame = new Frame();
    private int contentOffset;
    private int signatureLength;

    /** {@code abandoned} is given the source address of each frame whose pieces never all came. */
    public Opener(LongConsumer abandoned) {
        reassembly = new Reassembly(abandoned);
    }

    /** Opens a well-formed envelope. After {@code OPENED}, and until the next call, the accessors describe the frame. */
    public Verdict open(Envelope envelope, OpeningKey key, long nowNanos) {
        if (envelope.readable() && !key.algorithm().leavesReadable()) {
            return Drop.MALFORMED;
        }
        SubscriberTag ours = key.tag(envelope.hasSharedTags());
        int place = 0;
        while (place < envelope.tagCount() && !ours.hasSlotOf(envelope.subscriberTag(place))) {
            place++;
        }
        if (place == envelope.tagCount()) {
            return Drop.NOT_SUBSCRIBED;
        }
        if (!key.window(envelope.hasSharedTags()).isFresh(envelope.counter())) {
            return Drop.REPLAY;
        }
        if (!verify(envelope, key)) {
            return Drop.BAD_TAG;
        }
        // The tag that has just verified covers ours, so only one who holds the key can have made ours wrong.
        if (ours.over(summary) != envelope.subscriberTag(place)) {
            return Drop.BAD_SUBSCRIBER_TAG;
        }
        int bodyLength = envelope.bodyLength();
        if (envelope.pieceCount() > 1) {
            Verdict verdict = reassembly.add(envelope, key, body, nowNanos);
            if (verdict != Passed.OPENED) {
                return verdict;
            }
            bodyLength = reassembly.joinedLength();
        }
        SignatureScheme signature = key.algorithm().signature();
        signatureLength = signature == null ? 0 : signature.signatureLength();
        int length = restore(envelope, bodyLength) - signatureLength;
        if (length < contentOffset + 2 || length > Frame.MAX_LENGTH) {
            return Drop.MALFORMED;
        }
        frame.wrap(restored, length);
        return Passed.OPENED;
    }

    /** The frame that a well-formed readable envelope claims to hold. Nothing about it is checked. */
    public Frame unchecked(Envelope envelope) {
        System.arraycopy(envelope.frame().bytes(), envelope.bodyOffset(), body, 0, envelope.bodyLength());
        return frame.wrap(restored, restore(envelope, envelope.bodyLength()));
    }

    /** Gives up on frames whose pieces are overdue. */
    public void expire(long nowNanos) {
        reassembly.expire(nowNanos);
    }

    public Frame frame() {
        return frame;
    }

    public byte[] signature() {
        return Arrays.copyOfRange(restored, frame.length(), frame.length() + signatureLength);
    }

    public byte[] toBeSigned(int keyId, long counter) {
        return Sealer.toBeSigned(restored, contentOffset, frame.length(), keyId, counter);
    }

    /** Checks the tag that all subscribers share. Leaves the plain body in {@code body}, and the digest in {@code summary}. */
    private boolean verify(Envelope envelope, OpeningKey key) {
        byte[] wire = envelope.frame().bytes();
        int type = envelope.frame().typeOffset();
        int tags = envelope.start() + Envelope.HEADER;
        int bodyOffset = envelope.bodyOffset();
        int bodyLength = envelope.bodyLength();
        Envelope.putNonce(nonce, envelope.piece(), envelope.counter());
        boolean encrypts = key.algorithm().encrypts();
        if (encrypts) {
            System.arraycopy(wire, 0, covered, 0, ADDRESSES);
            System.arraycopy(wire, type, covered, ADDRESSES, envelope.end() - type);
            if (!key.cipher().open(nonce, covered, ADDRESSES + bodyOffset - type, bodyLength, body, 0)) {
                return false;
            }
        } else {
            System.arraycopy(wire, bodyOffset, body, 0, bodyLength);
        }
        hash.update(wire, 0, ADDRESSES)
                .update(wire, type, tags - type)
                .update(body, 0, bodyLength)
                .finish(summary);
        if (encrypts) {
            return true;
        }
        int length = Hashes.LENGTH + bodyOffset - tags;
        System.arraycopy(wire, tags, summary, Hashes.LENGTH, bodyOffset - tags);
        System.arraycopy(wire, bodyOffset + bodyLength, summary, length, FrameCipher.TAG_LENGTH);
        return key.cipher().open(nonce, summary, length, 0, covered, 0);
    }

    private int restore(Envelope envelope, int bodyLength) {
        byte[] wire = envelope.frame().bytes();
        int type = envelope.frame().typeOffset();
        int tag = envelope.form() == Envelope.READABLE_TAGGED ? VLAN_TAG : 0;
        contentOffset = envelope.form() == Envelope.WRAPPED ? type : ADDRESSES;
        int length = append(wire, 0, contentOffset, 0);
        length = append(body, 0, tag, length);
        length = append(wire, type, envelope.start(), length);
        int lan = envelope.prpLan();
        length = append(body, Envelope.bodyPrefix(tag != 0, lan != Frame.ABSENT), bodyLength, length);
        if (lan == Frame.ABSENT) {
            return length;
        }
        if (tag != 0) {
            BigEndian.put16(restored, ADDRESSES, EtherType.VLAN);
        }
        return PrpTrailer.append(restored, Frame.HEADER + tag, length, PrpTrailer.of(BigEndian.u16(body, 0), lan));
    }

    private int append(byte[] source, int from, int to, int length) {
        System.arraycopy(source, from, restored, length, to - from);
        return length + to - from;
    }
}
