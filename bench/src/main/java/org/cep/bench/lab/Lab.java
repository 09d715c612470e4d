package org.cep.bench.lab;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.cep.core.wire.Problem;
import org.jspecify.annotations.Nullable;

/**
 * A switch, boxes and an authority. The cables' outer ends are in this process's namespace, so it can tap them.
 *
 * <pre>
 * box.device() --- device0 [ box ] bus0 --- box.wire() --- switch --- authority, strangers
 *                           mgmt0 ------------------------ management switch, if there is one
 * </pre>
 *
 * Add boxes, then {@link #protect} or {@link #bridge} them. One thread builds and changes a lab; any number of labs can
 * be open at once. The process must have private network, mount and PID namespaces and its own /run, as cep-bench
 * and "./run lab" arrange, and that is what cleans up after a crash.
 */
public final class Lab implements AutoCloseable {
    private static final int MAX_BOXES = 250;
    private static final int AUTHORITY_NUMBER = 254;

    private final Site site;
    private final Switch bus;
    private final @Nullable Switch management;
    private final List<Box> boxes = new ArrayList<>();
    private @Nullable Authority authority;
    private int strangers;

    private Lab(boolean separateManagement, Path distribution) {
        site = Site.claim(distribution);
        try {
            bus = new Switch(site, "bus");
            management = separateManagement ? new Switch(site, "mgmt") : null;
        } catch (RuntimeException e) {
            site.close();
            throw e;
        }
    }

    /** A lab whose control traffic shares the bus. */
    public static Lab open() {
        return new Lab(false, Invocation.distribution());
    }

    /** A lab whose control traffic has a network of its own, so that the hosts are silent on the bus. */
    public static Lab withManagementNetwork() {
        return new Lab(true, Invocation.distribution());
    }

    /** As {@link #open}, with another release's programs on each host until {@link Host#upgrade}. */
    public static Lab ofRelease(Path distribution) {
        return new Lab(false, distribution);
    }

    /** Cables a box to the switch, with nothing running on it yet. The name is the one that the authority will know. */
    public Box addBox(String name, BoxSettings settings) {
        if (boxes.size() == MAX_BOXES) {
            throw new Problem("a lab holds at most " + MAX_BOXES + " boxes");
        }
        Box box = new Box(site, new Node(site, boxes.size() + 1, bus, management), name, settings);
        boxes.add(box);
        return box;
    }

    public List<Box> boxes() {
        return List.copyOf(boxes);
    }

    /** The authority, which is set up and serving when first asked for. */
    public Authority authority() {
        if (authority == null) {
            authority = new Authority(new Node(site, AUTHORITY_NUMBER, bus, management));
            authority.daemon().start();
        }
        return authority;
    }

    /** Invites, enrols and starts a CEP on each box that is still bare, and waits until those are ready. */
    public void protect() {
        List<Box> bare = boxes.stream().filter(Box::bare).toList();
        Authority inviter = authority();
        inviter.awaitListening();
        Map<Box, String> tokens = bare.stream().collect(Collectors.toMap(box -> box, inviter::inviteInProcess));
        Parallel.forEach(bare, box -> box.enroll(Objects.requireNonNull(tokens.get(box))));
        bare.forEach(box -> box.daemon().start());
        Parallel.forEach(bare, Box::awaitReady);
    }

    /** Joins the two ports of each box that is still bare with a kernel bridge, for a control group. */
    public void bridge() {
        boxes.stream().filter(Box::bare).forEach(Box::bridge);
    }

    /** A new switch port with no CEP on it, which sees whatever the switch floods. */
    public Tap stranger() {
        strangers++;
        return bus.spare("x" + strangers);
    }

    /** Ends every process, and removes every interface, namespace and file. */
    @Override
    public void close() {
        site.close();
    }
}
