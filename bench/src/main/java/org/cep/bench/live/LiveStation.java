package org.cep.bench.live;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.appliance.kernel.Offload;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.DataPath;
import org.cep.bench.lab.Invocation;
import org.cep.bench.lab.Lab;
import org.cep.bench.lab.Tap;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Stage;

/** Four devices behind CEPs, the authority and a stranger's switch port. Each action says what came of it. */
public final class LiveStation implements AutoCloseable {
    private static final int FORGED_FRAMES = 100;

    private final Lab lab = Lab.withManagementNetwork();
    private final Map<String, Box> boxes = new HashMap<>();
    private final Devices devices;
    private final Tap stranger;

    /** Returns once frames flow. */
    public LiveStation(FrameAlgorithm algorithm, DataPath path) throws IOException {
        for (String name : Devices.NAMES) {
            // As in a real station, a signature is for the GOOSE alone.
            boolean tooSlow = name.equals(Devices.MERGING_UNIT) && algorithm.signature() != null;
            BoxSettings settings = tooSlow ? BoxSettings.DEFAULT : BoxSettings.DEFAULT.withAlgorithm(algorithm.name());
            boxes.put(name, lab.addBox(name, settings.withPath(path).withDevices(List.of(Devices.address(name)))));
        }
        Path policy = Files.writeString(lab.authority().host().folder().resolve("policy.yaml"), Devices.policy());
        lab.authority().command("policy", "apply", policy).output();
        lab.protect();
        stranger = lab.stranger();
        stranger.recordOnly(_ -> false);
        devices = new Devices(name -> box(name).device());
        devices.start();
    }

    /** Serves the page on a Unix socket, and returns its link for a browser that reaches that through this port. */
    public String offerPage(Path socket, int port) {
        Authority authority = lab.authority();
        URI link = URI.create(authority.command("page").output());
        InetSocketAddress page = new InetSocketAddress(link.getHost(), link.getPort());
        Forwarder.start(
                UnixDomainSocketAddress.of(socket), () -> authority.host().inside(() -> SocketChannel.open(page)));
        return "http://127.0.0.1:" + port + "/#" + link.getFragment();
    }

    String fault() {
        return devices.fault()
                ? "The relay saw the short circuit, and its trip opened the breaker."
                : "The breaker STAYED CLOSED on a short circuit. The page shows which stream is missing.";
    }

    String forge() {
        boolean opened = devices.opensBreaker(() -> {
            for (int sqNum = 0; sqNum < FORGED_FRAMES; sqNum++) {
                stranger.send(devices.forgedTrip(sqNum));
            }
        });
        return "A stranger sent " + FORGED_FRAMES + " forged trips. "
                + (opened
                        ? "The BREAKER OPENED: only the stage enforce keeps them out."
                        : "The breaker stayed closed.");
    }

    String mute(String name) {
        devices.mute(name, true);
        return name + " sends nothing now. Its CEP is still running.";
    }

    String unmute(String name) {
        devices.mute(name, false);
        return name + " sends again.";
    }

    String kill(String name) {
        box(name).busCable().cut();
        box(name).cutPower();
        return "The CEP of " + name + " has lost its power.";
    }

    String crash(String name) {
        Box box = box(name);
        box.daemon().kill();
        return "The process on the CEP of " + name + " is dead. "
                + (box.kernelPrograms().isEmpty()
                                || !Offload.runs(box.settings().algorithm())
                        ? "Its frames stop too: the kernel path needs root, and HMAC-SHA256 or ChaCha20-Poly1305."
                        : "Its kernel path is still there: try fault.");
    }

    String start(String name) {
        Box box = box(name);
        if (box.daemon().alive()) {
            return "The CEP of " + name + " is running already.";
        }
        box.busCable().mend();
        box.daemon().start();
        return "The CEP of " + name + " is starting.";
    }

    String stage(Stage stage) {
        Invocation.Result result =
                lab.authority().command("stage", stage, "--all", "--yes").attempt();
        return (result.output() + "\n" + result.errors()).strip();
    }

    @Override
    public void close() {
        devices.close();
        lab.close();
    }

    private Box box(String name) {
        return requireNonNull(boxes.get(name));
    }
}
