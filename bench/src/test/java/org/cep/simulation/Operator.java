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
    private final World world;

    Operator(World world) {
        this.world = world;
    }

    /** Puts a new box in a bay. The old one, if any, is either scrapped or stolen and left running on the bus. */
    void install(Bay bay, boolean stolen) {
        Box old = bay.box;
        Host host = old == null || stolen || world.dice.oneIn(3) ? world.newHost("spare") : old.host;
        if (old != null) {
            world.clock.note(() -> "FAULT " + old + " is " + (stolen ? "stolen" : "scrapped") + " and replaced");
            old.disown();
            old.host.deaf = stolen;
            if (!stolen) {
                old.scrap();
            }
        }
        host.poweredFrom = 0;
        host.deaf = false;
        Box box = new Box(world, bay, host);
        bay.box = box;
        world.boxes.add(box);
        Token token = world.authority.token(invite(bay));
        world.clock.after(world.dice.spread(MILLI, 100 * MILLI), () -> enrol(box, token));
    }

    void revoke(Box box, boolean deaf) {
        world.clock.note(() -> "FAULT " + box + " is revoked" + (deaf ? " and ignores it" : ""));
        box.disown();
        box.host.deaf = deaf;
        revoke(box.bay);
    }

    /** Revokes again whatever a restore brought back. Returns whether the directory is as it should be. */
    boolean audit() {
        boolean right = true;
        for (Bay bay : world.bays) {
            Optional<Binding> bound = world.authority.directory.latest().byName(bay.name);
            if (bay.box != null && bay.box.isWanted()) {
                right &= bound.isPresent() && bound.get().cepId() == bay.box.cepId;
            } else if (bound.isPresent()) {
                revoke(bay);
                right = false;
            }
        }
        return right;
    }

    private void revoke(Bay bay) {
        try {
            world.authority.registrar().revoke(bay.name);
            world.authority.changed();
        } catch (Problem unknownSinceTheRestore) {
            world.clock.require(world.authority.restored != NEVER, unknownSinceTheRestore::getMessage);
        }
    }

    private Invitation invite(Bay bay) {
        Registrar registrar = world.authority.registrar();
        try {
            return registrar.invite(
                    bay.name,
                    AuthorityHost.BUS,
                    Role.of(bay.name, List.of(bay.device)).withStage(bay.bare ? Stage.MONITOR : Stage.ENFORCE));
        } catch (Problem alreadyThere) {
            return registrar.inviteReplacement(bay.name, role -> role);
        }
    }

    private void enrol(Box box, Token token) {
        if (box.isWanted()) {
            ProcessRun life = new ProcessRun(world.clock, world.dice, box.host);
            new Enrolment(
                            token,
                            box.signer,
                            box.host.endpoint,
                            box.configuration
                                    .latest()
                                    .protection(world.algorithms)
                                    .abilities(box.signer, world.algorithms),
                            world.algorithms,
                            world.dice,
                            outcome -> {
                                box.host.stop(0);
                                enrolled(box, token, outcome);
                            })
                    .start(Socket.dialer(world, life), world.authority.host.endpoint);
        }
    }

    private void enrolled(Box box, Token token, Enrolment.Outcome outcome) {
        switch (outcome) {
            case Enrolment.Accepted(Membership membership, SignedDirectory directory) -> {
                box.membership = membership;
                box.stored = directory;
                world.clock.after(world.dice.spread(MILLI, 300 * MILLI), box::start);
            }
            case Enrolment.Failed(String reason, boolean _) -> {
                // After a restore the token may be unknown, or the old box may be back; both need a new invitation.
                if (box.isWanted() && (reason.contains("invitation") || reason.contains("already enrolled"))) {
                    install(box.bay, false);
                } else {
                    world.clock.after(500 * MILLI, () -> enrol(box, token));
                }
            }
        }
    }
}
