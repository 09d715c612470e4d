package org.cep.simulation;

import static org.cep.simulation.Clock.MILLI;
import static org.cep.simulation.Clock.NEVER;

import java.util.List;
import java.util.Optional;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Enrolment;
import org.cep.core.control.Membership;
import org.cep.core.control.Token;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Role;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Stage;
import org.cep.core.wire.Problem;

/** The engineer, who invites, enrols, replaces and revokes as the manual says. */
final class Operator {
    private final Simulation simulation;

    Operator(Simulation simulation) {
        this.simulation = simulation;
    }

    /** Puts a new CEP in a bay. The old one, if any, is either scrapped or stolen and left running on the bus. */
    void install(Bay bay, boolean stolen) {
        Cep old = bay.cep;
        Host host = old == null || stolen || simulation.random.oneIn(3) ? simulation.newHost("spare") : old.host;
        if (old != null) {
            simulation.clock.note(() -> "FAULT " + old + " is " + (stolen ? "stolen" : "scrapped") + " and replaced");
            old.withdrawTrust();
            old.host.ignoresAnnouncements = stolen;
            if (!stolen) {
                old.scrap();
            }
        }
        host.poweredFrom = 0;
        host.ignoresAnnouncements = false;
        Cep cep = new Cep(simulation, bay, host);
        bay.cep = cep;
        simulation.ceps.add(cep);
        Token token = simulation.authority.token(invite(bay));
        simulation.clock.after(simulation.random.spread(MILLI, 100 * MILLI), () -> enrol(cep, token));
    }

    void revoke(Cep cep, boolean ignoresAnnouncements) {
        simulation.clock.note(() -> "FAULT " + cep + " is revoked" + (ignoresAnnouncements ? " and ignores it" : ""));
        cep.withdrawTrust();
        cep.host.ignoresAnnouncements = ignoresAnnouncements;
        revoke(cep.bay);
    }

    /** Revokes again whatever a restore brought back. Returns whether the directory is as it should be. */
    boolean audit() {
        boolean right = true;
        for (Bay bay : simulation.bays) {
            Optional<Binding> bound = simulation.authority.directory.latest().byName(bay.name);
            if (bay.cep != null && bay.cep.isTrusted()) {
                right &= bound.isPresent() && bound.get().cepId() == bay.cep.cepId;
            } else if (bound.isPresent()) {
                revoke(bay);
                right = false;
            }
        }
        return right;
    }

    private void revoke(Bay bay) {
        try {
            simulation.authority.registrar().revoke(bay.name);
            simulation.authority.changed();
        } catch (Problem unknownSinceTheRestore) {
            simulation.clock.require(simulation.authority.restored != NEVER, unknownSinceTheRestore::getMessage);
        }
    }

    private Invitation invite(Bay bay) {
        Registrar registrar = simulation.authority.registrar();
        try {
            return registrar.invite(
                    bay.name,
                    AuthorityHost.BUS,
                    Role.of(bay.name, List.of(bay.device)).withStage(bay.bare ? Stage.MONITOR : Stage.ENFORCE));
        } catch (Problem alreadyThere) {
            return registrar.inviteReplacement(bay.name, role -> role);
        }
    }

    private void enrol(Cep cep, Token token) {
        if (cep.isTrusted()) {
            ProcessRun run = new ProcessRun(simulation.clock, simulation.random, cep.host);
            new Enrolment(
                            token,
                            cep.signer,
                            cep.host.endpoint,
                            cep.configuration
                                    .latest()
                                    .protection(simulation.algorithms)
                                    .abilities(cep.signer, simulation.algorithms),
                            simulation.algorithms,
                            simulation.random,
                            outcome -> {
                                cep.host.stop(0);
                                enrolled(cep, token, outcome);
                            })
                    .start(Socket.dialer(simulation, run), simulation.authority.host.endpoint);
        }
    }

    private void enrolled(Cep cep, Token token, Enrolment.Outcome outcome) {
        switch (outcome) {
            case Enrolment.Accepted(Membership membership, SignedDirectory directory) -> {
                cep.membership = membership;
                cep.stored = directory;
                simulation.clock.after(simulation.random.spread(MILLI, 300 * MILLI), cep::start);
            }
            case Enrolment.Failed(String reason, boolean _) -> {
                // After a restore the token may be unknown, or the old CEP may be back; both need a new invitation.
                if (cep.isTrusted() && (reason.contains("invitation") || reason.contains("already enrolled"))) {
                    install(cep.bay, false);
                } else {
                    simulation.clock.after(500 * MILLI, () -> enrol(cep, token));
                }
            }
        }
    }
}
