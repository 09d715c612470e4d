package org.cep.authority.registry;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.authority.store.Invitation.State;
import org.cep.core.control.Token;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Names;
import org.cep.core.directory.Revocation;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Makes each change to the enrolment as one transaction, or refuses it with the reason. */
public final class Registrar {
    public static final String DEFAULT_BUS = "default";

    /** A binding with the bus that it is on. */
    public record Enrolled(String bus, Binding binding) {}

    private final Database database;
    private final SecureRandom random;

    public Registrar(Database database, SecureRandom random) {
        this.database = database;
        this.random = random;
    }

    public Invitation invite(String name, String bus, List<MacAddress> devices) {
        return database.atomically(() -> {
            find(name).ifPresent(enrolled -> {
                throw new Problem(
                        enrolled.binding.name() + " is already enrolled; to put a spare in its place, add --replace");
            });
            if (openInvitation(name).isPresent()) {
                throw new Problem(
                        name + " is already invited; for a new token that cancels the old one, add --replace");
            }
            return issue(name, bus, devices, false);
        });
    }

    /** Invites a successor to a CEP or an invitation, with the same devices unless others are given. */
    public Invitation inviteReplacement(String name, List<MacAddress> devices) {
        return database.atomically(() -> {
            Optional<Invitation> earlier = openInvitation(name);
            earlier.ifPresent(invitation -> database.put(invitation.cancelled()));
            Optional<Enrolled> enrolled = find(name);
            if (enrolled.isPresent()) {
                Binding old = enrolled.get().binding;
                return issue(old.name(), enrolled.get().bus, devices.isEmpty() ? old.devices() : devices, true);
            }
            Invitation old = earlier.orElseThrow(() -> unknown(name));
            return issue(old.name(), old.bus(), devices.isEmpty() ? old.devices() : devices, false);
        });
    }

    /**
     * Binds the key that an invited CEP presents, and returns its bus. A CEP that missed the answer may ask again.
     *
     * @param proves whether the request proved this secret
     */
    public Enrolled enrol(long invitationId, Identity identity, Endpoint control, Predicate<Secret> proves) {
        return database.atomically(() -> {
            Invitation invitation = database.invitation(invitationId)
                    .orElseThrow(() -> new Problem("this authority issued no such invitation"));
            Directory directory = database.directory(invitation.bus());
            Optional<Binding> repeated = directory
                    .byUnit(invitation.usedBy())
                    .filter(binding -> binding.identity().equals(identity));
            if (invitation.state() == State.USED && repeated.isPresent()) {
                return new Enrolled(invitation.bus(), repeated.get());
            }
            if (invitation.state() != State.OPEN) {
                throw new Problem("the invitation for " + invitation.name()
                        + (invitation.state() == State.USED ? " was already used" : " was cancelled"));
            }
            if (!proves.test(invitation.secret())) {
                throw new Problem("the token is wrong for this invitation");
            }
            Binding binding = new Binding(invitation.name(), identity.unit(), invitation.devices(), identity, control);
            database.put(bind(directory, binding, invitation.replaces()));
            database.put(invitation.used(binding.unit()));
            return new Enrolled(invitation.bus(), binding);
        });
    }

    /** Revokes a CEP, and cancels any open invitation of that name. Returns what was done. */
    public List<String> revoke(String name) {
        return database.atomically(() -> {
            List<String> done = new ArrayList<>();
            find(name).ifPresent(enrolled -> {
                Directory next = database.put(database.directory(enrolled.bus).with(Revocation.of(enrolled.binding)));
                done.add("Revoked " + enrolled.binding.name() + " in directory " + next.serial() + " of bus "
                        + next.bus() + ".");
            });
            openInvitation(name).ifPresent(invitation -> {
                database.put(invitation.cancelled());
                done.add("Cancelled the invitation for " + invitation.name() + ".");
            });
            if (done.isEmpty()) {
                throw unknown(name);
            }
            return done;
        });
    }

    /** Records a CEP's new control address. */
    public Directory move(String bus, long unit, Endpoint control) {
        return database.atomically(() -> {
            Directory directory = database.directory(bus);
            return directory
                    .byUnit(unit)
                    .map(binding -> database.put(bind(directory, binding.withControl(control), false)))
                    .orElse(directory);
        });
    }

    /** Finds a CEP by name on any bus. Names that differ only in letter case are the same name. */
    public Optional<Enrolled> find(String name) {
        return database.directories().stream()
                .flatMap(directory -> directory.bindings().stream()
                        .filter(binding -> binding.name().equalsIgnoreCase(name))
                        .map(binding -> new Enrolled(directory.bus(), binding)))
                .findFirst();
    }

    private static Directory bind(Directory directory, Binding binding, boolean replaces) {
        Optional<Binding> namesake = directory.byName(binding.name()).filter(old -> old.unit() != binding.unit());
        if (namesake.isPresent() && !replaces) {
            throw new Problem(binding.name() + " is already enrolled with another key");
        }
        Directory next = namesake.map(old -> directory.with(Revocation.of(old)))
                .orElse(directory)
                .with(binding);
        for (Binding other : next.bindings()) {
            if (other.unit() != binding.unit() && other.control().equals(binding.control())) {
                throw new Problem("control.listen " + binding.control() + " is the address of " + other.name()
                        + "; each CEP needs its own");
            }
        }
        return next.withSerial(directory.serial() + 1);
    }

    private Invitation issue(String name, String typedBus, List<MacAddress> typedDevices, boolean replaces) {
        List<MacAddress> devices = typedDevices.stream().distinct().toList();
        if (devices.isEmpty() || devices.size() > Binding.MAX_DEVICES) {
            throw new Problem(
                    "a CEP needs from 1 to " + Binding.MAX_DEVICES + " device addresses; give each with --device");
        }
        List<Invitation> open = database.openInvitations();
        String bus = Stream.concat(
                        database.serials().keySet().stream(), open.stream().map(Invitation::bus))
                .filter(typedBus::equalsIgnoreCase)
                .findFirst()
                .orElse(typedBus);
        Directory directory = database.directory(Names.check(bus));
        for (MacAddress device : devices) {
            if (MacAddress.isGroup(device.bits())) {
                throw new Problem(device + " is a multicast address; give the device's own source address");
            }
            Stream.concat(
                            directory.byDevice(device).map(Binding::name).stream(),
                            open.stream()
                                    .filter(other -> other.bus().equals(bus)
                                            && other.devices().contains(device))
                                    .map(Invitation::name))
                    .filter(other -> !other.equals(name))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new Problem(
                                device + " already belongs to " + other + " on bus " + bus + "; revoke that CEP first");
                    });
        }
        Invitation invitation = new Invitation(
                random.nextLong(),
                Names.check(name),
                bus,
                devices,
                Secret.random(Token.SECRET_LENGTH, random),
                replaces,
                State.OPEN,
                0);
        database.put(invitation);
        return invitation;
    }

    private Optional<Invitation> openInvitation(String name) {
        return database.openInvitations().stream()
                .filter(invitation -> invitation.name().equalsIgnoreCase(name))
                .findFirst();
    }

    private Problem unknown(String name) {
        boolean revoked = database.directories().stream()
                .flatMap(directory -> directory.revocations().stream())
                .anyMatch(revocation -> revocation.name().equalsIgnoreCase(name));
        return new Problem(
                revoked
                        ? name
                                + " is already revoked; to use the name again, invite it with its devices and without --replace"
                        : "no CEP or invitation is named " + Text.quote(name) + "; cep-authority list shows them");
    }
}
