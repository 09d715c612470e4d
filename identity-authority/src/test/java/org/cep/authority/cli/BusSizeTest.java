package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Role;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BusSizeTest {
    @Test
    void fullBusTakesASpareButNoFurtherCep(@TempDir Path folder) {
        Operator operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.1:61850");
        try (Database database = operator.open()) {
            database.atomically(() -> database.put(Proposal.of(database.directory(Registrar.DEFAULT_BUS))
                    .withBindings(IntStream.range(1, Registrar.MAX_CEPS_PER_BUS)
                            .mapToObj(BusSizeTest::binding)
                            .toList())
                    .after()));
        }
        operator.does("invite", "last", "--device", "06:00:00:00:00:01");

        Operator.Outcome refused = operator.attempts("invite", "more", "--device", "06:00:00:00:00:02");
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.errors()).contains("the limit is 500", "another --bus");
        operator.does("invite", "cep1", "--replace");
        operator.does("invite", "more", "--device", "06:00:00:00:00:02", "--bus", "process");
    }

    private static Binding binding(int number) {
        String name = "cep" + number;
        return new Binding(
                name,
                number,
                Role.of(name, List.of(new MacAddress(0x0200_0000_0000L + number))),
                new Identity("ML-DSA-65", Bytes.EMPTY),
                new Endpoint("192.0.2.2", number));
    }
}
