package org.cep.simulation;

import static org.cep.simulation.Clock.NEVER;
import static org.cep.simulation.Clock.SECOND;

import java.util.List;
import java.util.function.UnaryOperator;
import org.cep.authority.registry.Registrar;
import org.cep.authority.server.Authority;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Token;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.jspecify.annotations.Nullable;

/** The real authority on its machine, with a database that outlives the process. */
final class AuthorityHost implements AutoCloseable {
    static final String BUS = Registrar.DEFAULT_BUS;

    final Host host;
    final History<Directory> directory = new History<>(0, Directory.empty(BUS));
    long downSince;
    long restored = NEVER;
    private final Simulation simulation;
    private Signer signer;
    private long rotated;
    private Database database = Database.inMemory();
    private @Nullable Authority authority;

    AuthorityHost(Simulation simulation, Host host) {
        this.simulation = simulation;
        this.host = host;
        signer = Signer.generate(simulation.algorithms.signatures().getFirst(), simulation.random);
    }

    Token token(Invitation invitation) {
        return new Token(List.of(host.endpoint), signer.identity().fingerprint(), invitation.id(), invitation.secret());
    }

    Registrar registrar() {
        return new Registrar(database, simulation.random);
    }

    void edit(UnaryOperator<Directory> change) {
        database.put(change.apply(database.directory(BUS)));
        changed();
    }

    void rotateKey() {
        simulation.clock.note(() -> "FAULT the authority rotates its key");
        Signer retired = signer;
        signer = Signer.generate(simulation.random.pick(simulation.algorithms.signatures()), simulation.random);
        rotated = simulation.clock.now();
        edit(old -> old.with(Succession.sign(old.successions().size() + 1, retired, signer.identity())));
    }

    /** A command has written to the database. Polls that find nothing are left out, since they would cost the most. */
    void changed() {
        record();
        if (authority != null) {
            host.run.after(simulation.random.between(0, Authority.POLL_NANOS), authority::poll);
        }
    }

    void start() {
        if (authority == null) {
            var _ = new ProcessRun(simulation.clock, simulation.random, host);
            authority = new Authority(database, () -> signer, simulation.algorithms, simulation.random, line -> {
                simulation.clock.note(() -> "authority: " + line);
                if (line.startsWith("bus ")) {
                    record();
                }
            });
            host.listener = authority;
        }
    }

    void crash(long downtime, boolean powerCut) {
        if (authority != null) {
            simulation.clock.note(() -> "FAULT the authority" + (powerCut ? " loses power" : " is killed"));
            authority = null;
            downSince = simulation.clock.now();
            host.stop(powerCut ? downSince + downtime : 0);
            simulation.clock.after(downtime + (powerCut ? SECOND : 0), this::start);
        }
    }

    /** Loses the disk, and goes back to a backup from any time since its key was made. Restoring cancels open invitations. */
    void restore(long downtime) {
        crash(downtime, false);
        long taken = simulation.random.between(rotated, simulation.clock.now());
        restored = simulation.clock.now();
        database.close();
        database = Database.inMemory();
        if (directory.at(taken).serial() > 0) {
            database.put(directory.at(taken));
            directory.during(0, taken).forEach(known -> database.remember(known.digest()));
        }
        record();
        simulation.clock.note(() -> "FAULT the authority is restored to directory "
                + directory.latest().serial());
    }

    private void record() {
        directory.add(simulation.clock.now(), database.directory(BUS));
    }

    @Override
    public void close() {
        database.close();
    }
}
