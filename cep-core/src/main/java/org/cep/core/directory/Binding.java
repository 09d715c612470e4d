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
 * @param cepId tells this CEP from any earlier or later one of the same name
 * @param generation how often it has replaced its identity key
 * @param control where its peers connect to it
 */
public record Binding(
        String name, long cepId, Role role, Identity identity, int generation, Endpoint control, Abilities abilities) {
    /** The binding of a CEP that has just enrolled. */
    public Binding(String name, long cepId, Role role, Identity identity, Endpoint control) {
        this(name, cepId, role, identity, 0, control, Abilities.UNSTATED);
    }

    static Binding read(WireReader in) {
        return new Binding(
                Names.check(in.text()),
                in.i64(),
                Role.read(in),
                Identity.read(in),
                in.i32(),
                Endpoint.parse(in.text()),
                Abilities.read(in));
    }

    Bytes encode() {
        WireWriter out = identity.write(role.write(new WireWriter().text(name).i64(cepId)));
        return abilities.write(out.i32(generation).text(control.toString())).toBytes();
    }

    public List<MacAddress> devices() {
        return role.devices();
    }

    public Stage stage() {
        return role.stage();
    }

    public Lan lan() {
        return role.lan();
    }

    public Binding withControl(Endpoint endpoint) {
        return new Binding(name, cepId, role, identity, generation, endpoint, abilities);
    }

    public Binding withRole(Role newRole) {
        return new Binding(name, cepId, newRole, identity, generation, control, abilities);
    }

    public Binding withAbilities(Abilities newAbilities) {
        return new Binding(name, cepId, role, identity, generation, control, newAbilities);
    }

    public Binding withIdentity(Identity newIdentity, int itsGeneration) {
        return new Binding(name, cepId, role, newIdentity, itsGeneration, control, abilities);
    }
}
