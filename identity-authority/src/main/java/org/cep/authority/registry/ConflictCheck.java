package org.cep.authority.registry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Names;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;

/** Keeps two CEPs from claiming one name, device, IED or control address. */
final class ConflictCheck {
    private ConflictCheck() {}

    /** The role without repeats, if it is possible and no other CEP or invitation on the bus has a part of it. */
    static Role role(Database database, String name, String bus, Role typed) {
        Role role = new Role(
                typed.devices().stream().distinct().toList(),
                typed.ieds().stream().distinct().map(Names::checkIed).toList(),
                typed.stage(),
                typed.lan());
        if (role.devices().isEmpty()
                || role.devices().size() > Role.MAX_DEVICES
                || role.ieds().size() > Role.MAX_DEVICES) {
            throw new Problem("a CEP needs from 1 to " + Role.MAX_DEVICES
                    + " device addresses, each given with --device, and at most as many IEDs");
        }
        for (MacAddress device : role.devices()) {
            if (MacAddress.isGroup(device.bits())) {
                throw new Problem(device + " is a multicast address; give the device's own source address");
            }
        }
        List<Map.Entry<String, Role>> others = Stream.concat(
                        database.directory(bus).bindings().stream().map(bound -> Map.entry(bound.name(), bound.role())),
                        database.openInvitations().stream()
                                .filter(open -> open.bus().equals(bus))
                                .map(open -> Map.entry(open.name(), open.role())))
                .filter(other -> !other.getKey().equals(name))
                .toList();
        others.forEach(other -> role.overlap(other.getValue()).ifPresent(claim -> {
            throw new Problem(
                    claim + " already belongs to " + other.getKey() + " on bus " + bus
                            + "; revoke that CEP first, or take it away with assign; with PRP, give one CEP --lan a and the other --lan b");
        }));
        onePartner(name, role, others);
        return role;
    }

    /** A bus that has more already keeps them, and they can be replaced. */
    static void room(Database database, String bus) {
        long taken = Stream.concat(
                        database.directory(bus).bindings().stream().map(Binding::name),
                        database.openInvitations().stream()
                                .filter(open -> open.bus().equals(bus))
                                .map(Invitation::name))
                .distinct()
                .count();
        if (taken >= Registrar.MAX_CEPS_PER_BUS) {
            throw new Problem("bus " + bus + " has " + taken + " CEPs and open invitations, and the limit is "
                    + Registrar.MAX_CEPS_PER_BUS + "; revoke one, or give part of the station another --bus");
        }
    }

    private static void onePartner(String name, Role role, List<Map.Entry<String, Role>> others) {
        Set<String> joined = new TreeSet<>();
        for (var partner : others) {
            if (role.isPartnerOf(partner.getValue())) {
                joined.add(partner.getKey());
                others.stream()
                        .filter(other -> other.getValue().isPartnerOf(partner.getValue()))
                        .forEach(other -> joined.add(other.getKey()));
            }
        }
        if (joined.size() > 1) {
            throw new Problem(name + " would share devices or IEDs with " + String.join(" and ", joined)
                    + "; a CEP has one partner on the other LAN, with the same --device and --ied");
        }
    }

    /** The next directory, with this binding in it and any CEP that it replaces revoked. */
    static Directory bind(Directory directory, Binding binding, boolean replaces) {
        Optional<Binding> namesake = directory.byName(binding.name()).filter(old -> old.cepId() != binding.cepId());
        if (namesake.isPresent() && !replaces) {
            throw new Problem(binding.name() + " is already enrolled with another key");
        }
        Directory next = namesake.map(old -> directory.with(Revocation.of(old)))
                .orElse(directory)
                .with(binding);
        controlAddress(next, binding);
        return next.withSerial(directory.serial() + 1);
    }

    static void controlAddress(Directory directory, Binding binding) {
        for (Binding other : directory.bindings()) {
            if (other.cepId() != binding.cepId() && other.control().equals(binding.control())) {
                throw new Problem("control.listen " + binding.control() + " is the address of " + other.name()
                        + "; each CEP needs its own");
            }
        }
    }
}
