package org.cep.core.control;

import java.util.List;
import org.cep.core.control.Message.Amend;
import org.cep.core.control.Message.Announce;
import org.cep.core.control.Message.Beat;
import org.cep.core.control.Message.Confirm;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Enrolled;
import org.cep.core.control.Message.Grant;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Offer;
import org.cep.core.control.Message.Refusal;
import org.cep.core.control.Message.Report;
import org.cep.core.control.Message.Request;
import org.cep.core.control.Message.Resolve;
import org.cep.core.control.Message.RollCall;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Successor;
import org.cep.core.control.Message.Update;
import org.cep.core.control.Message.Want;
import org.cep.core.control.Message.WantSuccessor;
import org.cep.core.control.Message.Welcome;
import org.cep.core.crypto.Hashes;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Names;
import org.cep.core.directory.Succession;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.WireReader;

/** Reads control messages, within the limits on each list. */
final class MessageReader {
    private MessageReader() {}

    static Message read(WireReader in) {
        int type = in.u8();
        if (type != Signed.TYPE) {
            return read(type, in);
        }
        Message content = read(in.u8(), in);
        return new Signed(content, in.blob());
    }

    private static Message read(int type, WireReader in) {
        return switch (type) {
            case 1 -> {
                int version = in.u8();
                if (version != Message.VERSION) {
                    throw new OtherWireVersion(version);
                }
                yield new Hello(in.fixed(Message.NONCE_LENGTH), in.i64(), in.i64());
            }
            case 2 -> new Refusal(in.text());
            case 3 ->
                new Beat(
                        in.i64(),
                        in.list(Message.MAX_KEYS, WireReader::i32),
                        in.u48(),
                        new ClockOffset.Echo(in.u48(), in.u48()),
                        in.i32());
            case 16 -> new Announce(Announcement.read(in));
            case 17 -> new Want(in.blob());
            case 18 -> new Update(Delta.read(in));
            case 19 -> new Resolve(in.text());
            case 20 -> new WantSuccessor(in.i32());
            case 21 -> new Successor(Succession.read(in));
            case 32 ->
                new Request(
                        Names.check(in.text()),
                        in.i64(),
                        in.i64(),
                        in.i64(),
                        in.fixed(Message.NONCE_LENGTH),
                        names(in),
                        names(in),
                        in.u8() != 0);
            case 33 ->
                new Offer(
                        in.fixed(Message.NONCE_LENGTH),
                        in.text(),
                        in.blob(),
                        names(in),
                        in.list(Message.MAX_KEYS, WireReader::i32));
            case 34 -> new Grant(in.blob(), in.blob());
            case 35 -> new Confirm(in.fixed(Hashes.LENGTH));
            case 48 ->
                new Enrol(
                        in.i64(),
                        in.fixed(Hashes.LENGTH),
                        Identity.read(in),
                        Endpoint.parse(in.text()),
                        Abilities.read(in),
                        in.fixed(Message.NONCE_LENGTH),
                        in.blob());
            case 49 ->
                new Enrolled(
                        Identity.read(in), in.list(Succession.MAX_GENERATION, Succession::read), Announcement.read(in));
            case 50 -> new Subscribe(in.text(), in.i64(), in.i64(), Endpoint.parse(in.text()), in.text(), in.blob());
            case 51 -> new Welcome(in.blob());
            case 52 -> new Report(Health.read(in));
            case 53 -> new Amend(Abilities.read(in), Identity.read(in), in.blob());
            case 54 -> new RollCall(in.u8(), in.blob());
            case 60 -> new Message.WantTraffic();
            case 61 -> new Message.TrafficSeen(TrafficReport.read(in));
            case 64 -> new Message.Cloned(Endpoint.parse(in.text()));
            default -> throw in.malformed("has the unknown type " + type);
        };
    }

    private static List<String> names(WireReader in) {
        return in.list(Message.MAX_ALGORITHMS, WireReader::text);
    }
}
