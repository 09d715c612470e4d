package org.cep.authority.registry;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.authority.store.Invitation.State;
import org.cep.core.control.Token;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Names;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Makes each change to the enrolment as one transaction, or refuses it with the reason. */
public final class Registrar {
    public static final String DEFAULT_BUS = "default";

    /** A CEP has keys and two connections for every other on its bus, in a heap of fixed size. */
    public static final int MAX_CEPS_PER_BUS = 500;

    /** A binding with the bus that it is on. */
    public record Enrolled(String bus, Binding binding) {}

    private final Database database;
    private final SecureRandom random;
    private final Duration validity;

    public Registrar(Database database, SecureRandom random) {
        this(database, random, Invitation.USUAL_VALIDITY);
    }

    /** @param validity how long the invitations that it issues last */
    public Registrar(Database database, SecureRandom random, Duration validity) {
        this.validity = validity;
        this.database = database;
        this.random = random;
    }

    public Invitation invite(String name, String bus, Role role) {
        return database.atomically(() -> {
            find(name).ifPresent(enrolled -> {
                throw new Problem(
                        enrolled.binding.name() + " is already enrolled; to put a spare in its place, add --replace");
            });
            if (openInvitation(name).isPresent()) {
                throw new Problem(
                        name + " is already invited; for a new token that cancels the old one, add --replace");
            }
            cancelInvitation(name);
            ConflictCheck.room(database, busNamed(bus));
            return issue(name, bus, role, false);
        });
    }

    /** Invites a successor to a CEP or an invitation, in the same role apart from what {@code amend} changes. */
    public Invitation inviteReplacement(String name, UnaryOperator<Role> amend) {
        return database.atomically(() -> {
            Optional<Invitation> earlier = cancelInvitation(name);
            Optional<Enrolled> enrolled = find(name);
            if (enrolled.isPresent()) {
                Binding old = enrolled.get().binding;
                return issue(old.name(), enrolled.get().bus, amend.apply(old.role()), true);
            }
            Invitation old = earlier.orElseThrow(() -> unknown(name));
            return issue(old.name(), old.bus(), amend.apply(old.role()), false);
        });
    }

    /**
     * Binds the key that an invited CEP presents, and returns its bus. A CEP that missed the answer may ask again.
     *
     * @param proves whether the request proved this secret
     */
    public Enrolled enrol(
            long invitationId, Identity identity, Endpoint control, Abilities abilities, Predicate<Secret> proves) {
        return database.atomically(() -> {
            Invitation invitation = database.invitation(invitationId)
                    .orElseThrow(() -> new Problem("this authority issued no such invitation"));
            Directory directory = database.directory(invitation.bus());
            Optional<Binding> repeated = directory
                    .byCepId(invitation.usedBy())
                    .filter(binding -> binding.identity().equals(identity));
            if (invitation.state() == State.USED && repeated.isPresent()) {
                return new Enrolled(invitation.bus(), repeated.get());
            }
            if (invitation.state() != State.OPEN) {
                throw new Problem("the invitation for " + invitation.name()
                        + switch (invitation.state()) {
                            case USED -> " was already used";
                            case EXPIRED ->
                                " expired at " + invitation.expires()
                                        + " by the authority's clock; get a new one with cep-authority invite "
                                        + invitation.name() + " --replace";
                            default -> " was cancelled";
                        });
            }
            if (!proves.test(invitation.secret())) {
                throw new Problem("the token is wrong for this invitation");
            }
            if (directory
                    .allowed()
                    .filter(allowed -> !allowed.identities().contains(identity.algorithm()))
                    .isPresent()) {
                throw new Problem(
                        identity.algorithm() + " is withdrawn; put another algorithm first in protection.identity");
            }
            Binding binding = new Binding(
                    invitation.name(), identity.cepId(), invitation.role(), identity, 0, control, abilities);
            database.put(ConflictCheck.bind(directory, binding, invitation.replaces()));
            database.put(invitation.used(binding.cepId()));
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
            cancelInvitation(name)
                    .ifPresent(invitation -> done.add("Cancelled the invitation for " + invitation.name() + "."));
            if (done.isEmpty()) {
                throw unknown(name);
            }
            return done;
        });
    }

    /** Throws a {@code Problem} if another CEP in this directory has the binding's control address. */
    public static void checkControlAddress(Directory directory, Binding binding) {
        ConflictCheck.controlAddress(directory, binding);
    }

    /** Records a CEP's new control address. */
    public Directory move(String bus, long cepId, Endpoint control) {
        return database.atomically(() -> {
            Directory directory = database.directory(bus);
            return directory
                    .byCepId(cepId)
                    .map(binding -> database.put(ConflictCheck.bind(directory, binding.withControl(control), false)))
                    .orElse(directory);
        });
    }

    /** Records what some CEPs say, in one directory.  */
    public Directory restate(String bus, List<BindingUpdate> restatements) {
        return database.atomically(() -> {
            Directory directory = database.directory(bus);
            Proposal proposal = BindingUpdate.proposal(directory, restatements);
            return proposal.changesAnything() ? database.put(proposal.after()) : directory;
        });
    }

    /** The directories for a change that concerns the whole authority. Before there is any bus, the default one stands in. */
    public List<Directory> everyBus() {
        List<Directory> buses = database.directories();
        return buses.isEmpty() ? List.of(database.directory(DEFAULT_BUS)) : buses;
    }

    /** Finds a CEP by name on any bus. Names that differ only in letter case are the same name. */
    public Optional<Enrolled> find(String name) {
        return database.directories().stream()
                .flatMap(directory -> directory.bindings().stream()
                        .filter(binding -> binding.name().equalsIgnoreCase(name))
                        .map(binding -> new Enrolled(directory.bus(), binding)))
                .findFirst();
    }

    /** Changes the role of an enrolled CEP, and of any spare that is invited to replace it. */
    public Enrolled amend(String name, UnaryOperator<Role> amend) {
        return database.atomically(() -> {
            Enrolled amended = amended(name, amend);
            Directory before = database.directory(amended.bus);
            adopt(List.of(new Proposal(before, before.with(amended.binding))));
            return amended;
        });
    }

    /** What {@link #amend} would make of a CEP. Nothing is stored. */
    public Enrolled amended(String name, UnaryOperator<Role> amend) {
        Enrolled enrolled = find(name)
                .orElseThrow(() -> openInvitation(name).isPresent()
                        ? new Problem(name + " has not enrolled yet; change its invitation with invite --replace")
                        : unknown(name));
        Binding old = enrolled.binding;
        return new Enrolled(
                enrolled.bus,
                old.withRole(ConflictCheck.role(database, old.name(), enrolled.bus, amend.apply(old.role()))));
    }

    /** Stores all of the proposals, or none if a directory is no longer the one that the operator was shown. */
    public List<Directory> adopt(List<Proposal> proposals) {
        return database.atomically(() -> proposals.stream()
                .filter(Proposal::changesAnything)
                .map(this::adopt)
                .toList());
    }

    private Directory adopt(Proposal proposal) {
        Directory before = proposal.before();
        Directory now = database.directory(before.bus());
        // A stream that was learned meanwhile is no reason to ask again, unless the change is to learned streams.
        boolean keepsLearned = before.learned().equals(proposal.after().learned());
        Directory after = keepsLearned ? proposal.after().withLearned(now.learned()) : proposal.after();
        Directory expected = keepsLearned ? before.withLearned(now.learned()) : before;
        if (!now.entries().equals(expected.entries())) {
            throw new Problem("the directory of bus " + before.bus()
                    + " changed meanwhile, so nothing was applied; run the command again");
        }
        for (Binding binding : proposal.after().bindings()) {
            Role old = before.byCepId(binding.cepId()).orElseThrow().role();
            if (!old.equals(binding.role())) {
                Role role = ConflictCheck.role(database, binding.name(), before.bus(), binding.role());
                openInvitation(binding.name())
                        .ifPresent(spare -> database.put(spare.withRole(new Role(
                                old.devices().equals(role.devices())
                                        ? spare.role().devices()
                                        : role.devices(),
                                old.ieds().equals(role.ieds()) ? spare.role().ieds() : role.ieds(),
                                old.stage() == role.stage() ? spare.role().stage() : role.stage(),
                                old.lan() == role.lan() ? spare.role().lan() : role.lan()))));
            }
        }
        return database.put(after.withSerial(now.serial() + 1));
    }

    /** The name of a bus as it is already spelled, if it exists in any letter case. */
    public String busNamed(String typed) {
        return Stream.concat(
                        database.serials().keySet().stream(),
                        database.openInvitations().stream().map(Invitation::bus))
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElse(Names.check(typed));
    }

    private Invitation issue(String name, String typedBus, Role role, boolean replaces) {
        String bus = busNamed(typedBus);
        Invitation invitation = new Invitation(
                random.nextLong(),
                Names.check(name),
                bus,
                ConflictCheck.role(database, name, bus, role),
                Secret.random(Token.SECRET_LENGTH, random),
                replaces,
                State.OPEN,
                0,
                Instant.now().plus(validity).truncatedTo(ChronoUnit.SECONDS));
        database.put(invitation);
        return invitation;
    }

    /** Returns the open or expired invitation of this name, as it was. */
    private Optional<Invitation> cancelInvitation(String name) {
        database.expireInvitations();
        Optional<Invitation> unused = database.unusedInvitations().stream()
                .filter(invitation -> invitation.name().equalsIgnoreCase(name))
                .findFirst();
        unused.ifPresent(invitation -> database.put(invitation.cancelled()));
        return unused;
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
