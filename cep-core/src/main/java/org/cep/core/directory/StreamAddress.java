package org.cep.core.directory;

import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a relay subscribes to, short of the gocbRef or svID.
 *
 * @param etherType GOOSE or SV
 * @param appId from 0 to 0xFFFF, or {@link #ANY_APPID}
 */
public record StreamAddress(int etherType, MacAddress destination, int appId) {
    public static final int ANY_APPID = -1;

    public StreamAddress {
        if ((etherType != EtherType.GOOSE && etherType != EtherType.SV) || appId < ANY_APPID || appId > 0xFFFF) {
            throw new Problem("a stream is GOOSE or SV, with an APPID from 0x0000 to 0xffff");
        }
    }

    public static StreamAddress read(WireReader in) {
        return new StreamAddress(in.i32(), new MacAddress(in.u48()), in.i32());
    }

    public WireWriter write(WireWriter out) {
        return out.i32(etherType).u48(destination.bits()).i32(appId);
    }

    /** Whether frames with the other address have this one. */
    public boolean covers(StreamAddress other) {
        return other.etherType == etherType
                && other.destination.equals(destination)
                && (appId == ANY_APPID || appId == other.appId);
    }

    public boolean covers(Frame frame, StreamHeader header) {
        return frame.etherType() == etherType
                && frame.destination() == destination.bits()
                && (appId == ANY_APPID || appId == header.appId());
    }
}
