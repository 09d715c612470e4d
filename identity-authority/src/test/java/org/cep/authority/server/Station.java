package org.cep.authority.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Succession;
import org.cep.core.directory.Suite;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;

/** Three running CEPs and their authority, with traffic that must never miss a frame. */
final class Station implements AutoCloseable {
    final Rig rig = new Rig();
    final Cep relay = rig.enrol("relay");
    final Cep cepId = rig.enrol("unit");
    final Cep breaker = rig.enrol("breaker");
    final List<Cep> ceps = List.of(relay, cepId, breaker);
    final Database database = Database.inMemory();
    Authority authority;
    private Signer key = rig.authority();

    void start() {
        database.put(rig.directory());
        serve(database);
        rig.start();
        run(3000);
    }

    void serve(Database from) {
        rig.wires().kill(Rig.AUTHORITY);
        authority = new Authority(from, () -> key, rig.algorithms(), rig.random(), _ -> {});
        rig.wires().listen(Rig.AUTHORITY, authority);
    }

    Directory directory() {
        return database.directory(Registrar.DEFAULT_BUS);
    }

    Suite without(String... names) {
        Suite before = directory().allowed(rig.algorithms());
        return Suite.of(kind -> before.get(kind).stream()
                .filter(name -> !List.of(names).contains(name))
                .toList());
    }

    void withdraw(String... names) {
        database.put(directory().allowing(without(names)));
    }

    /** Returns the retired key. */
    Signer rotateAuthority(String algorithm) {
        Signer retired = key;
        key = rig.signer(algorithm);
        database.put(directory().with(Succession.sign(directory().successions().size() + 1, retired, key.identity())));
        return retired;
    }

    /** Each CEP sends a trip each tick, which must reach both others a tick later. */
    void run(long millis) {
        for (long passed = 0; passed < millis; passed += 50) {
            List<List<byte[]>> sent =
                    ceps.stream().map(cep -> cep.send(Frames.goose(cep))).toList();
            for (Cep cep : ceps) {
                cep.keying().identityDue().ifPresent(scheme -> cep.rotateTo(rig.signer(scheme.name())));
            }
            authority.poll();
            rig.passMillis(50);
            for (int from = 0; from < ceps.size(); from++) {
                for (Cep to : ceps) {
                    if (!to.equals(ceps.get(from))) {
                        assertThat(to.receive(sent.get(from))).containsExactly(Frames.goose(ceps.get(from)));
                    }
                }
            }
        }
    }

    void assertCalm() {
        for (Cep cep : ceps) {
            assertThat(cep.status().alarms()).isEmpty();
            assertThat(cep.status().keyed() && cep.status().authorityConnected())
                    .isTrue();
            assertThat(cep.status().directorySerial()).isEqualTo(directory().serial());
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
