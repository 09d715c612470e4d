package org.cep.bench.speed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Host;

/** What a pair of CEPs is compared with, on the same two boxes. */
public enum Baseline {
    BRIDGE("Kernel bridge", "none"),
    FASTD("fastd", "AES-128-GCM", "fastd"),
    OPENVPN("OpenVPN", "AES-256-GCM", "openvpn", "openssl");

    private static final String TAP = "tunnel0";
    private static final int PORT = 4500;

    private final String title;
    private final String cipher;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> programs;

    Baseline(String title, String cipher, String... programs) {
        this.title = title;
        this.cipher = cipher;
        this.programs = List.of(programs);
    }

    MeasuredSetup entrant() {
        return new MeasuredSetup(title, cipher);
    }

    /** Why it cannot take part here. */
    Optional<String> absence() {
        List<String> missing =
                programs.stream().filter(program -> !Testbed.installed(program)).toList();
        if (!missing.isEmpty()) {
            return Optional.of(title + " is left out, because it is not installed. As root, run: apt-get install "
                    + String.join(" ", missing));
        }
        return this == BRIDGE || Files.isWritable(Path.of("/dev/net/tun"))
                ? Optional.empty()
                : Optional.of(title + " is left out, because /dev/net/tun cannot be opened.");
    }

    /** Returns the processes that carry the frames, if any do. */
    List<Daemon> install(Box one, Box other) {
        if (this == BRIDGE) {
            one.bridge();
            other.bridge();
            return List.of();
        }
        String oneKey = makeKey(one.host());
        String otherKey = makeKey(other.host());
        return List.of(start(one, other, otherKey, true), start(other, one, oneKey, false));
    }

    /** Leaves the private key in the host's folder, and returns what the other end knows it by. */
    private String makeKey(Host host) {
        Path key = host.folder().resolve("tunnel.key");
        if (this == FASTD) {
            write(key, "secret \"" + host.run("fastd", "--generate-key", "--machine-readable") + "\";\n");
            return host.run("fastd", "--config", key, "--show-key", "--machine-readable");
        }
        Path certificate = host.folder().resolve("tunnel.crt");
        host.command("openssl", "req", "-x509", "-subj", "/CN=" + host.namespace(), "-newkey", "ed25519", "-nodes")
                .with("-keyout", key, "-out", certificate)
                .output();
        return host.run("openssl", "x509", "-noout", "-sha256", "-fingerprint", "-in", certificate)
                .replaceFirst(".*=", "");
    }

    private Daemon start(Box box, Box peer, String peerKey, boolean leads) {
        Host host = box.host();
        Path config = host.folder().resolve("tunnel.conf");
        String remote = peer.endpoint().host();
        write(
                config,
                this == FASTD
                        ? """
                include "tunnel.key";
                mode tap;
                interface "%s";
                method "aes128-gcm";
                bind 0.0.0.0:%s;
                peer "far" { remote %s:%s; key "%s"; }
                """.formatted(TAP, PORT, remote, PORT, peerKey)
                        : """
                cd %s
                dev-type tap
                dev %s
                port %s
                remote %s
                key tunnel.key
                cert tunnel.crt
                peer-fingerprint %s
                data-ciphers %s
                %s
                """.formatted(
                                        host.folder(),
                                        TAP,
                                        PORT,
                                        remote,
                                        peerKey,
                                        cipher,
                                        leads ? "tls-server\ndh none" : "tls-client"));
        Daemon daemon = host.daemon(title, () -> host.command(programs.getFirst(), "--config", config));
        daemon.start();
        daemon.await(
                "make its interface", () -> host.run("ip", "-brief", "link").contains(TAP));
        host.ip(
                "link add name bridge0 up type bridge mcast_snooping 0",
                "link set dev device0 master bridge0",
                "link set dev " + TAP + " up master bridge0");
        return daemon;
    }

    private static void write(Path file, String text) {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
