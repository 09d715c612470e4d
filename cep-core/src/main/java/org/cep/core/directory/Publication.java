package org.cep.core.directory;

import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * A device has sent a stream.
 *
 * @param address that of its frames
 * @param text its gocbRef or svID
 */
public record Publication(StreamAddress address, Bytes text, MacAddress device) {
    public Publication {
        var _ = StreamName.of(address, text);
    }

    public StreamName name() {
        return StreamName.of(address, text);
    }

    public static Publication read(WireReader in) {
        return new Publication(StreamAddress.read(in), in.blob(), new MacAddress(in.u48()));
    }

    public WireWriter write(WireWriter out) {
        return address.write(out).blob(text).u48(device.bits());
    }
}
