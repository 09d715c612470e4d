package org.cep.core.plan;

import java.util.List;
import java.util.Optional;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Stage;

/** The other CEPs as one on this LAN deals with them. On both LANs, it takes a pair of partners for one. */
public record LanView(Directory directory, Lan lan) {
    /** The CEPs that serve the same devices as this one, and can be reached; the first stands for them all. */
    List<Binding> team(Binding cep) {
        return lan == Lan.BOTH ? directory.withPartner(cep) : List.of(cep);
    }

    List<Binding> teamOf(String ied) {
        return directory.byIed(ied, lan).map(this::team).orElse(List.of());
    }

    public Optional<Stage> stageOf(String ied) {
        return directory.byIed(ied, lan).map(this::stage);
    }

    public boolean isRevoked(String ied) {
        return directory.isRevokedIed(ied, lan);
    }

    /** The stage that this CEP's devices are in, whichever of our LANs their frames take. */
    public Stage stage(Binding cep) {
        return lan == Lan.BOTH
                ? StageRules.onBothLans(cep.role(), directory.partner(cep).map(Binding::role), directory.revocations())
                : cep.stage();
    }
}
