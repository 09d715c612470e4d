package org.cep.core.directory;

import java.util.List;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * The authority's word that one CEP speaks for some devices.
 *
 * @param unit tells this box from any earlier or later one of the same name
 * @param control where its peers connect to it
 */
public record Binding(String name, long unit, List<MacAddress> devices, Identity identity, Endpoint control) {
    public static final int MAX_DEVICES = 256;

    static Binding read(WireReader in) {
        return new Binding(
                Names.check(in.text()),
                in.i64(),
                in.list(MAX_DEVICES, item -> new MacAddress(item.u48())),
                Identity.read(in),
                Endpoint.parse(in.text()));
    }

    Bytes encode() {
        WireWriter out = new WireWriter().text(name).i64(unit).list(devices, (item, device) -> item.u48(device.bits()));
        return identity.write(out).text(control.toString()).toBytes();
    }

    public Binding withControl(Endpoint endpoint) {
        return new Binding(name, unit, devices, identity, endpoint);
    }
}
