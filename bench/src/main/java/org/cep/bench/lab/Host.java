package org.cep.bench.lab;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A network namespace, a folder and, under root, a BPF file system, in which programs run. */
public final class Host {
    private final Site site;
    private final String namespace;
    private final Path folder;
    private final Optional<BpfFileSystem> bpf;
    private volatile Path distribution;

    Host(Site site, String namespace, Path folder) {
        this.site = site;
        this.namespace = namespace;
        this.folder = folder;
        distribution = site.distribution();
        bpf = BpfFileSystem.mount(folder.resolve("bpf"));
        bpf.ifPresent(mounted -> site.onClose(mounted::unmount));
    }

    public String namespace() {
        return namespace;
    }

    /** For this host's files; it goes with the lab. */
    public Path folder() {
        return folder;
    }

    /** The programs and maps that CEPs have pinned here. */
    public List<Path> pins() {
        return bpf.map(BpfFileSystem::pins).orElse(List.of());
    }

    void removePins() {
        bpf.ifPresent(BpfFileSystem::empty);
    }

    /** Any program, to be run here. */
    public Invocation command(Object... words) {
        return Invocation.of("ip", "netns", "exec", namespace).with(words);
    }

    /** Runs any program here, and returns its output. */
    public String run(Object... words) {
        return command(words).output();
    }

    /** Runs a step of our own here. The sockets that it opens stay here, whichever thread uses them later. */
    public <T> T inside(Callable<T> step) {
        return NamespaceThread.call(namespace, step);
    }

    /** Taps one of this host's own interfaces, until the lab closes. */
    public Tap tap(String link) {
        Tap tap = inside(() -> new Tap(link));
        site.onClose(tap::close);
        return tap;
    }

    /** Runs lines of ip(8) here. */
    public void ip(String... lines) {
        Invocation.of("ip", "-n", namespace).batch(List.of(lines));
    }

    /** Prepares a long-running command from {@link #command}, which the lab will end when it closes. */
    public Daemon daemon(String name, Supplier<Invocation> command) {
        Daemon daemon = new Daemon(name, command, folder);
        site.onClose(daemon::kill);
        return daemon;
    }

    /** From now on the product's programs here are those of this build, whichever release the lab was opened with. */
    public void upgrade() {
        distribution = Invocation.distribution();
    }

    /** One of the product's programs, to be run here with more JVM options. */
    public Invocation product(String program, String javaOptions) {
        // Native libraries are unpacked to the temporary folder, and a killed JVM would leave them there.
        String options = "-Djava.io.tmpdir=%s -Djna.tmpdir=%s %s %s"
                .formatted(folder, folder, System.getenv().getOrDefault("CEP_JAVA_OPTS", ""), javaOptions);
        Invocation entered =
                command(bpf.map(BpfFileSystem::wrapper).orElse(List.of()).toArray());
        return new Invocation(
                entered.with(Invocation.program(distribution, program)).words(), Map.of("CEP_JAVA_OPTS", options));
    }

    /**
     * Makes a new link that reaches an existing one through a bridge. That parts a multicast frame from its sender's socket,
     * as a real cable does; otherwise each later veth would send that socket another time stamp.
     */
    public void bridgeNewLink(String link, String existing) {
        ip(Stream.of(
                        List.of(
                                Switch.creation("cable"),
                                "link add name %s up type veth peer name cable0".formatted(link),
                                "link set dev cable0 up"),
                        Switch.joining("cable", "cable0"),
                        Switch.joining("cable", existing))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }
}
