package org.cep.bench.scale;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.cep.authority.registry.Proposal;
import org.cep.authority.store.Database;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Role;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Endpoint;

/** Made-up CEPs and streams. Each CEP has the default algorithms and one IED, and each stream three subscribers. */
record SyntheticStation(List<EnrolledCep> cepIds, int streams, int buses) {
    static final Algorithms ALGORITHMS = Algorithms.standard();
    static final Kem KEM = ALGORITHMS.kem("ML-KEM-768").orElseThrow();

    private static final SignatureScheme IDENTITY =
            ALGORITHMS.signature("ML-DSA-65").orElseThrow();
    private static final int SUBSCRIBERS = 3;

    /** One CEP, with its private key. */
    record EnrolledCep(String bus, Binding binding, Signer signer) {}

    static SyntheticStation of(int ceps, int streams, int buses) {
        Set<String> accepted = new HashSet<>(ALGORITHMS.names());
        ALGORITHMS.signatures().forEach(scheme -> accepted.add(Protection.IDENTITY + scheme.name()));
        Protection protection = new Protection(
                List.of(ALGORITHMS.frames().getFirst()),
                List.of(KEM),
                List.of(IDENTITY),
                accepted,
                Duration.ofHours(1),
                Long.MAX_VALUE);
        return new SyntheticStation(
                IntStream.range(0, ceps)
                        .parallel()
                        .mapToObj(number -> cepId(number, buses, protection))
                        .toList(),
                streams,
                buses);
    }

    static String bus(int number) {
        return "bus" + (number + 1);
    }

    /** Stores each bus in one transaction, and returns the policy. */
    List<StreamPolicy> store(Database database) {
        List<StreamPolicy> all = new ArrayList<>();
        for (int number = 0; number < buses; number++) {
            String bus = bus(number);
            List<Binding> bindings = cepIds.stream()
                    .filter(cepId -> cepId.bus.equals(bus))
                    .map(EnrolledCep::binding)
                    .toList();
            List<StreamPolicy> policy = IntStream.range(0, Math.ceilDiv(streams - number, buses))
                    .mapToObj(index -> stream(index, bindings))
                    .toList();
            database.put(Proposal.of(database.directory(bus))
                    .withBindings(bindings)
                    .withStreams(policy)
                    .after());
            all.addAll(policy);
        }
        return all;
    }

    private static EnrolledCep cepId(int number, int buses, Protection protection) {
        Signer signer = Signer.generate(IDENTITY, new SecureRandom());
        String name = "IED" + (number + 1);
        // Each has an address of its own, as the authority's limits on connections assume.
        Endpoint control = new Endpoint("127.1." + number / 250 + "." + (number % 250 + 1), 61851);
        Binding binding = new Binding(
                name,
                signer.identity().cepId(),
                Role.of(name, List.of(new MacAddress(0x0600_0000_0000L + number))),
                signer.identity(),
                control);
        return new EnrolledCep(
                bus(number % buses), binding.withAbilities(protection.abilities(signer, ALGORITHMS)), signer);
    }

    private static StreamPolicy stream(int index, List<Binding> bindings) {
        String publisher = bindings.get(index % bindings.size()).name();
        String block = "gcb" + (index / bindings.size() + 1);
        return new StreamPolicy(
                publisher + "/PROT/" + block,
                new StreamAddress(EtherType.GOOSE, new MacAddress(0x010C_CD01_0000L + index / 0x1000), index % 0x1000),
                publisher + "PROT/LLN0$GO$" + block,
                publisher,
                IntStream.rangeClosed(1, Math.min(SUBSCRIBERS, bindings.size() - 1))
                        .mapToObj(step ->
                                bindings.get((index + step) % bindings.size()).name())
                        .toList(),
                Stage.ENFORCE,
                false,
                "");
    }
}
