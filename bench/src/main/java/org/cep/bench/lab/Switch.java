package org.cep.bench.lab;

import java.util.ArrayList;
import java.util.List;

/** A Linux bridge that passes on every group address but that of pause frames, which Linux never forwards. */
final class Switch {
    private final Site site;
    private final String name;

    Switch(Site site, String suffix) {
        this.site = site;
        name = site.name(suffix);
        Invocation.ip(List.of(creation(name), "link set dev %s group %d".formatted(name, site.group())));
    }

    static String creation(String bridge) {
        return "link add name " + bridge + " up type bridge mcast_snooping 0";
    }

    /** Each bit of the mask lets one of the addresses 01:80:c2:00:00:0x through. */
    static List<String> joining(String bridge, String port) {
        return List.of(
                "link set dev %s master %s".formatted(port, bridge),
                "link set dev %s type bridge_slave group_fwd_mask 0xfffd".formatted(port));
    }

    List<String> joining(String port) {
        return joining(name, port);
    }

    /** A new port, tapped at the far end of its cable. */
    Tap spare(String suffix) {
        String far = site.name(suffix);
        String port = far + "s";
        List<String> lines = new ArrayList<>();
        lines.add("link add name %s up group %d type veth peer name %s".formatted(port, site.group(), far));
        lines.add("link set dev " + far + " up");
        lines.addAll(joining(port));
        Invocation.ip(lines);
        Cable.awaitForwarding(List.of("ip"), port);
        Tap tap = new Tap(far);
        site.onClose(tap::close);
        return tap;
    }
}
