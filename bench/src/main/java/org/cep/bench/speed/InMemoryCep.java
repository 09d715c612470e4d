package org.cep.bench.speed;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.core.control.Membership;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Role;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.Keying;
import org.cep.core.keys.LocalCep;
import org.cep.core.plan.Protection;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;

/** A CEP without ports or threads: the real control plane, feeding the real data path. */
record InMemoryCep(Endpoint control, Keying keying, Bridge bridge) {
    static final SecureRandom RANDOM = new SecureRandom();

    /** A connection to a CEP that is not simulated, and so never answers. */
    static final Link UNANSWERED = new Link() {
        @Override
        public void send(byte[] message) {}

        @Override
        public void allow(int bytes) {}

        @Override
        public void trust() {}

        @Override
        public void close() {}
    };

    /** What an authority is told about a CEP, and the key that the CEP keeps. */
    record Card(Binding binding, Signer signer) {
        /** CEP number N has the device 02:be:00:00:N. */
        static Card of(int number, Endpoint control) {
            Signer signer = newSigner();
            String name = "cep" + number;
            Role role = Role.of(name, List.of(new MacAddress(0x02BE_0000_0000L + number)));
            return new Card(new Binding(name, signer.identity().cepId(), role, signer.identity(), control), signer);
        }
    }

    /** An authority's word on who is on the bus. */
    record Bus(SignedDirectory directory, Identity authority, List<Endpoint> authorityEndpoints) {
        private static final Signer AUTHORITY = newSigner();

        static Bus of(List<Card> cards) {
            return of(cards.stream().map(Card::binding).toList(), 1);
        }

        /** From an authority that is never reached. */
        static Bus of(List<Binding> bindings, long serial) {
            Directory directory = Directory.empty("bench");
            for (Binding binding : bindings) {
                directory = directory.with(binding);
            }
            return new Bus(
                    SignedDirectory.sign(directory.withSerial(serial), AUTHORITY),
                    AUTHORITY.identity(),
                    List.of(new Endpoint("192.0.2.254", 1)));
        }
    }

    /** Signing and verifying happen on the caller's thread, and finish at the direction's next call. */
    static InMemoryCep join(Card card, Bus bus, String algorithm, Dialer dialer, FrameSink toDevice, FrameSink toBus) {
        Protection protection =
                config("protection: {algorithm: " + algorithm + "}").protection();
        return join(card, bus, HostCiphers.TABLE, protection, dialer, toDevice, toBus);
    }

    static InMemoryCep join(
            Card card,
            Bus bus,
            Algorithms table,
            Protection protection,
            Dialer dialer,
            FrameSink toDevice,
            FrameSink toBus) {
        return join(card, bus, table, protection, dialer, bridge(toDevice, toBus));
    }

    static Bridge bridge(FrameSink toDevice, FrameSink toBus) {
        return Bridge.between(
                toDevice,
                toBus,
                new SignatureQueue(Runnable::run, () -> {}),
                new SignatureQueue(Runnable::run, () -> {}),
                RANDOM);
    }

    static InMemoryCep join(Card card, Bus bus, Algorithms table, Protection protection, Dialer dialer, Bridge bridge) {
        Binding binding = card.binding;
        var membership = new Membership(
                binding.name(),
                binding.cepId(),
                bus.directory.directory().bus(),
                bus.authority,
                bus.authorityEndpoints);
        LocalCep self = new LocalCep(membership, card.signer, binding.control(), table, RANDOM, RANDOM.nextLong());
        return new InMemoryCep(
                binding.control(),
                new Keying(self, bus.directory, protection, dialer, bridge.output(_ -> {}), System.nanoTime()),
                bridge);
    }

    static Signer newSigner() {
        return Signer.generate(config("").protection().identities().getFirst(), RANDOM);
    }

    /** The product's defaults, apart from these lines. */
    static Config config(String yaml) {
        String file = "state: /unused\nports: {device: a, bus: b}\ncontrol: {listen: '192.0.2.1:1'}\n" + yaml;
        return ConfigFile.read(file.getBytes(StandardCharsets.UTF_8), Path.of("cep.yaml"));
    }
}
