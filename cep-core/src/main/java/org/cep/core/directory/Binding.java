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
public record Binding(String name, long unit, Role role, Identity identity, Endpoint control) {
    static Binding read(WireReader in) {
        return new Binding(
                Names.check(in.text()), in.i64(), Role.read(in), Identity.read(in), Endpoint.parse(in.text()));
    }

    Bytes encode() {
        return identity.write(role.write(new WireWriter().text(name).i64(unit)))
                .text(control.toString())
                .toBytes();
    }

    public List<MacAddress> devices() {
        return role.devices();
    }

    public Stage stage() {
        return role.stage();
    }

    public Binding withControl(Endpoint endpoint) {
        return new Binding(name, unit, role, identity, endpoint);
    }

    public Binding withRole(Role newRole) {
        return new Binding(name, unit, newRole, identity, control);
    }
}
