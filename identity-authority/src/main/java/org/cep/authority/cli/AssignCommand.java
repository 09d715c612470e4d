package org.cep.authority.cli;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "assign", description = "Change the IEDs or the devices behind an enrolled CEP, or its PRP LAN.")
final class AssignCommand extends StateCommand {
    @Parameters(paramLabel = "NAME", description = "The CEP's name.")
    private String name = "";

    @Option(
            names = "--ied",
            paramLabel = "NAME",
            description = "An IED behind it. Repeat for each: they replace the present ones.")
    private List<String> ieds = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "MAC",
            split = ",",
            description = "A device's source address. Repeat for each: they replace the present ones.")
    private List<MacAddress> devices = new ArrayList<>();

    @Option(names = "--lan", paramLabel = "LAN", description = "The PRP LAN that it is on: a, b or both.")
    private @Nullable Lan lan;

    @Mixin
    private ChangeConfirmation consent = new ChangeConfirmation();

    @Override
    public Integer call() {
        if (ieds.isEmpty() && devices.isEmpty() && lan == null) {
            throw misuse("give --ied, --device or --lan");
        }
        try (Database database = home().open()) {
            // One transaction, so that the binding and the directory that it goes into are of the same moment.
            Proposal proposal = database.atomically(() -> {
                Registrar.Enrolled amended = new Registrar(database, new SecureRandom())
                        .amended(
                                name,
                                role -> new Role(
                                        devices.isEmpty() ? role.devices() : devices,
                                        ieds.isEmpty() ? role.ieds() : ieds,
                                        role.stage(),
                                        Objects.requireNonNullElse(lan, role.lan())));
                return Proposal.of(database.directory(amended.bus())).withBindings(List.of(amended.binding()));
            });
            return consent.apply(this, database, List.of(proposal), Set.of());
        }
    }
}
