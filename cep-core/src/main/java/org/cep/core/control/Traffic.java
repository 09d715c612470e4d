package org.cep.core.control;

import java.util.Optional;
import org.cep.core.bypass.Side;
import org.cep.core.directory.StreamAddress;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * Like frames that a CEP has lately seen at one port, and that no rule takes.
 *
 * @param appId that of a stream, or {@code Frame.ABSENT}
 * @param name a stream's gocbRef or svID, or else the protocol, such as {@code mms}
 * @param farHost the IP address of the end on the bus, or empty
 * @param mayStayReadable whether it is a stream whose frames have the shape and the room for a readable envelope
 * @param quietMillis the time since the last of them
 */
public record Traffic(
        Side port,
        MacAddress source,
        MacAddress destination,
        int etherType,
        int appId,
        String name,
        String farHost,
        boolean mayStayReadable,
        Fate fate,
        long quietMillis) {
    /** What the CEP did with the frames. */
    public enum Fate {
        PLAIN,
        /** Sealed or opened, and either a stream or sent with a plain twin. No other sealed traffic is recorded. */
        SEALED,
        DROPPED
    }

    public Optional<StreamAddress> stream() {
        return etherType == EtherType.GOOSE || etherType == EtherType.SV
                ? Optional.of(new StreamAddress(etherType, destination, appId))
                : Optional.empty();
    }

    public boolean isMulticast() {
        return MacAddress.isGroup(destination.bits());
    }

    @SuppressWarnings("EnumOrdinal") // docs/protocol.md gives the numbers
    WireWriter write(WireWriter out) {
        return out.u8(port == Side.BUS ? 1 : 0)
                .u48(source.bits())
                .u48(destination.bits())
                .i32(etherType)
                .i32(appId)
                .remark(name)
                .remark(farHost)
                .u8(mayStayReadable ? 1 : 0)
                .u8(fate.ordinal())
                .i64(quietMillis);
    }

    static Traffic read(WireReader in) {
        Traffic traffic = new Traffic(
                in.u8() != 0 ? Side.BUS : Side.DEVICE,
                new MacAddress(in.u48()),
                new MacAddress(in.u48()),
                in.i32(),
                in.i32(),
                in.text(),
                in.text(),
                in.u8() != 0,
                readFate(in),
                in.i64());
        if (traffic.appId < StreamAddress.ANY_APPID || traffic.appId > 0xFFFF) {
            throw in.malformed("has an APPID of more than 16 bits");
        }
        return traffic;
    }

    private static Fate readFate(WireReader in) {
        int number = in.u8();
        if (number >= Fate.values().length) {
            throw in.malformed("has traffic with an unknown fate");
        }
        return Fate.values()[number];
    }
}
