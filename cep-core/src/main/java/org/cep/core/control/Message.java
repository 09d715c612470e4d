package org.cep.core.control;

import java.util.List;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Succession;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** Every control message. Each is a type byte and then its fields in order; docs/protocol.md has the tables. */
public sealed interface Message {
    int VERSION = 2;
    int NONCE_LENGTH = 32;
    int MAX_ALGORITHMS = 64;
    int MAX_KEYS = 4096;

    WireWriter write(WireWriter out);

    default byte[] encode() {
        return write(new WireWriter()).toArray();
    }

    static Message decode(byte[] bytes) {
        return WireReader.whole(bytes, "a control message", MessageReader::read);
    }

    default Problem unexpected() {
        return switch (this) {
            case Refusal(String reason) -> new Problem("refused: " + reason);
            case Signed(Message content, Bytes _) -> content.unexpected();
            default -> new Problem("unexpected " + getClass().getSimpleName() + " message");
        };
    }

    /** A message that means nothing unless its {@link Channel} has authenticated it. */
    sealed interface OnlyCounted extends Message {}

    /** A message with its sender's signature over it and the transcript so far. */
    record Signed(Message content, Bytes signature) implements Message {
        static final int TYPE = 0;

        @Override
        public WireWriter write(WireWriter out) {
            return content.write(out.u8(TYPE)).blob(signature);
        }
    }

    /** The listener's first words. {@code boot} is drawn afresh each time that the process starts. */
    record Hello(Bytes nonce, long boot, long directorySerial) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(1).u8(VERSION).fixed(nonce.array()).i64(boot).i64(directorySerial);
        }
    }

    /** Why the connection is ending. It is not authenticated, so it is only ever shown. */
    record Refusal(String reason) implements Message {
        public static Refusal of(Problem problem) {
            String reason = Text.printable(String.valueOf(problem.getMessage())).replaceAll("[^ -~]", "?");
            return new Refusal(reason.substring(0, Math.min(reason.length(), WireReader.MAX_TEXT)));
        }

        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(2).text(reason);
        }
    }

    /**
     * A sign of life from the end that dialled, or the answer to one.
     *
     * @param keyIds from a publisher, the keys in use; from a subscriber, those that it holds
     * @param stamp the sender's clock, as in an envelope
     * @param echo from a publisher, the last answer's stamp and when that came
     * @param busMtu from a subscriber, that of its bus port; otherwise 0
     */
    record Beat(long directorySerial, List<Integer> keyIds, long stamp, ClockOffset.Echo echo, int busMtu)
            implements OnlyCounted {
        public Beat(long directorySerial, List<Integer> keyIds, long stamp, ClockOffset.Echo echo) {
            this(directorySerial, keyIds, stamp, echo, 0);
        }

        /** One between a CEP and the authority. */
        public Beat(long directorySerial) {
            this(directorySerial, List.of(), 0, ClockOffset.Echo.NONE);
        }

        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(3)
                    .i64(directorySerial)
                    .list(keyIds, WireWriter::i32)
                    .u48(stamp)
                    .u48(echo.sent())
                    .u48(echo.arrived())
                    .i32(busMtu);
        }
    }

    /** Offers a directory. */
    record Announce(Announcement announcement) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return announcement.write(out.u8(16));
        }
    }

    /** Asks for the announced directory, naming the digest of the one held. */
    record Want(Bytes base) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(17).blob(base);
        }
    }

    /** Answers a {@link Want}. */
    record Update(Delta delta) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return delta.write(out.u8(18));
        }
    }

    /** Asks the authority about a CEP's name or a device address that the directory lacks. */
    record Resolve(String nameOrDevice) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(19).text(nameOrDevice);
        }
    }

    /** Answers an {@link Announce} whose key is not known yet, naming the next generation that is needed. */
    record WantSuccessor(int generation) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(20).i32(generation);
        }
    }

    /** Answers a {@link WantSuccessor}. */
    record Successor(Succession succession) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return succession.write(out.u8(21));
        }
    }

    /** Handshake step 1, from the keys' publisher. {@code psk} says whether it has a site key. */
    record Request(
            String name,
            long publisher,
            long subscriber,
            long boot,
            Bytes nonce,
            List<String> kems,
            List<String> algorithms,
            boolean psk)
            implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(32)
                    .text(name)
                    .i64(publisher)
                    .i64(subscriber)
                    .i64(boot)
                    .fixed(nonce.array())
                    .list(kems, WireWriter::text)
                    .list(algorithms, WireWriter::text)
                    .u8(psk ? 1 : 0);
        }
    }

    /** Handshake step 2: a one-time KEM key, the frame algorithms that the subscriber accepts, and the keys that it holds. */
    record Offer(Bytes nonce, String kem, Bytes publicKey, List<String> accepted, List<Integer> keyIds)
            implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(33)
                    .fixed(nonce.array())
                    .text(kem)
                    .blob(publicKey)
                    .list(accepted, WireWriter::text)
                    .list(keyIds, WireWriter::i32);
        }
    }

    /** Handshake step 3: the keys, sealed with HPKE. */
    record Grant(Bytes enc, Bytes ciphertext) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(34).blob(enc).blob(ciphertext);
        }
    }

    /** Handshake step 4. */
    record Confirm(Bytes value) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(35).fixed(value.array());
        }
    }

    /** A CEP's binding request, with its token's fingerprint and proof that it holds the token's secret. */
    record Enrol(
            long invitation,
            Bytes authority,
            Identity identity,
            Endpoint control,
            Abilities abilities,
            Bytes nonce,
            Bytes proof)
            implements Message {
        Enrol withProof(Bytes newProof) {
            return new Enrol(invitation, authority, identity, control, abilities, nonce, newProof);
        }

        @Override
        public WireWriter write(WireWriter out) {
            identity.write(out.u8(48).i64(invitation).fixed(authority.array())).text(control.toString());
            return abilities.write(out).fixed(nonce.array()).blob(proof);
        }
    }

    /**
     * The authority's key that the token names, its successors, and the directory that now holds the binding. The whole
     * directory follows.
     */
    record Enrolled(Identity authority, List<Succession> successors, Announcement announcement) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return announcement.write(authority.write(out.u8(49)).list(successors, (item, link) -> link.write(item)));
        }
    }

    /** A CEP asks for pushed directories, states its control address, and offers a one-time KEM key. */
    record Subscribe(String bus, long cepId, long boot, Endpoint control, String kem, Bytes publicKey)
            implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(50)
                    .text(bus)
                    .i64(cepId)
                    .i64(boot)
                    .text(control.toString())
                    .text(kem)
                    .blob(publicKey);
        }
    }

    /** Answers a {@link Subscribe}; the channel's key comes from it. */
    record Welcome(Bytes enc) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(51).blob(enc);
        }
    }

    /** From the authority, with each heartbeat: another process has this CEP's identity, and this control address. */
    record Cloned(Endpoint other) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(64).text(other.toString());
        }
    }

    /** How a subscribed CEP is doing. */
    record Report(Health health) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return health.write(out.u8(52));
        }
    }

    /** A subscribed CEP asks for a change to its binding. The key that it is to have signs too. */
    record Amend(Abilities abilities, Identity identity, Bytes proof) implements Message {
        @Override
        public WireWriter write(WireWriter out) {
            return identity.write(abilities.write(out.u8(53))).blob(proof);
        }
    }

    /** The authority asks a subscribed CEP what it has lately seen. */
    record WantTraffic() implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(60);
        }
    }

    /** Answers a {@link WantTraffic}. */
    record TrafficSeen(TrafficReport report) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return report.write(out.u8(61));
        }
    }

    /** One of the four passes of an identification, from 1. The authority makes the odd ones. */
    record RollCall(int pass, Bytes content) implements OnlyCounted {
        @Override
        public WireWriter write(WireWriter out) {
            return out.u8(54).u8(pass).blob(content);
        }
    }
}
