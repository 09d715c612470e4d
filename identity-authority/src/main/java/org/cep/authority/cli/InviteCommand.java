package org.cep.authority.cli;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.cep.authority.policy.Review;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.AuthorityKeys;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.authority.store.Settings;
import org.cep.core.control.Token;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Durations;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "invite",
        description = "Print a one-time token with which a CEP enrols. Keep it secret until it is used.")
final class InviteCommand extends StateCommand {
    private static final String LONGEST = "365d";

    @Parameters(paramLabel = "NAME", description = "The CEP's name: letters, digits, dots, dashes and underscores.")
    private String name = "";

    @Option(
            names = "--device",
            paramLabel = "MAC",
            split = ",",
            description = "The source address of a device behind it. Repeat for each.")
    private List<MacAddress> devices = new ArrayList<>();

    @Option(
            names = "--bus",
            paramLabel = "NAME",
            description = "The bus that it is on (default: " + Registrar.DEFAULT_BUS + ").")
    private @Nullable String bus;

    @Option(
            names = "--lan",
            paramLabel = "LAN",
            description =
                    "With PRP, a or b for each of a doubly attached device's two CEPs. The default, both, is for a CEP behind a RedBox, and for a bus without PRP.")
    private @Nullable Lan lan;

    @Option(
            names = "--replace",
            description =
                    "Invite a spare for the CEP of this name, on the same bus and by default with the same devices, IEDs, LAN and stage. The old one is revoked when the spare enrols.")
    private boolean replace;

    @Option(
            names = "--ied",
            paramLabel = "NAME",
            description =
                    "An IED behind it, as the stream policy names it. Repeat for each (default: the CEP's own name).")
    private List<String> ieds = new ArrayList<>();

    @Option(
            names = "--stage",
            paramLabel = "STAGE",
            description = "The stage that it starts in: monitor, permissive or enforce (the default).")
    private @Nullable Stage stage;

    @Option(
            names = "--valid-for",
            paramLabel = "TIME",
            description = "How long the token works, such as 12h or 30d (default: 7d; at most " + LONGEST + ").")
    private @Nullable String validFor;

    @Override
    public Integer call() {
        Duration validity = validity();
        AuthorityState home = home();
        Settings settings = home.settings();

        try (Database database = home.open()) {
            Bytes fingerprint =
                    new AuthorityKeys(home, database).current().identity().fingerprint();
            Registrar registrar = new Registrar(database, new SecureRandom(), validity);
            Invitation invitation = database.atomically(() -> invite(registrar));
            out().println(new Token(settings.listen(), fingerprint, invitation.id(), invitation.secret()).reveal());
            Review.ofInvitation(database, invitation).forEach(this::warn);
        }
        return 0;
    }

    private Duration validity() {
        try {
            return validFor == null ? Invitation.USUAL_VALIDITY : Durations.parse("--valid-for", validFor, LONGEST);
        } catch (Problem problem) {
            throw misuse(String.valueOf(problem.getMessage()));
        }
    }

    private Invitation invite(Registrar registrar) {
        if (!replace) {
            return registrar.invite(
                    name, Objects.requireNonNullElse(bus, Registrar.DEFAULT_BUS), amend(Role.of(name, List.of())));
        }
        Invitation invitation = registrar.inviteReplacement(name, this::amend);
        if (bus != null && !bus.equalsIgnoreCase(invitation.bus())) {
            throw new Problem(name + " is on bus " + invitation.bus() + "; to move it, revoke it and invite it again");
        }
        return invitation;
    }

    private Role amend(Role role) {
        return new Role(
                devices.isEmpty() ? role.devices() : devices,
                ieds.isEmpty() ? role.ieds() : ieds,
                Objects.requireNonNullElse(stage, role.stage()),
                Objects.requireNonNullElse(lan, role.lan()));
    }
}
