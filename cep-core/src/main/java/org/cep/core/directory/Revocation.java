package org.cep.core.directory;

import java.util.List;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** What is remembered for ever of a CEP that was revoked or replaced. */
public record Revocation(String name, long unit, List<MacAddress> devices) {
    public static Revocation of(Binding binding) {
        return new Revocation(binding.name(), binding.unit(), binding.devices());
    }

    static Revocation read(WireReader in) {
        return new Revocation(
                Names.check(in.text()), in.i64(), in.list(Binding.MAX_DEVICES, item -> new MacAddress(item.u48())));
    }

    Bytes encode() {
        return new WireWriter()
                .text(name)
                .i64(unit)
                .list(devices, (item, device) -> item.u48(device.bits()))
                .toBytes();
    }
}
