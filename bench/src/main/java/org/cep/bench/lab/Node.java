package org.cep.bench.lab;

import org.cep.core.wire.Endpoint;
import org.jspecify.annotations.Nullable;

/** A host on the bus, and on the management network if the lab has one. */
final class Node {
    static final int MTU = 1500;

    /** Short commands end before the optimising compiler could repay its work. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private final int number;
    private final Host host;
    private final Cable bus;
    private final Cable control;
    private final String address;

    Node(Site site, int number, Switch busSwitch, @Nullable Switch management) {
        this.number = number;
        host = site.addHost("h" + number);
        address = (management == null ? "192.0.2." : "198.51.100.") + number;
        String subnet = address + "/24";
        bus = new Cable(
                site,
                "bus" + number,
                new Cable.Socket(host, "bus0", MTU, management == null ? subnet : null),
                busSwitch);
        control = management == null
                ? bus
                : new Cable(site, "mgmt" + number, new Cable.Socket(host, "mgmt0", MTU, subnet), management);
    }

    int number() {
        return number;
    }

    Host host() {
        return host;
    }

    Cable bus() {
        return bus;
    }

    Cable control() {
        return control;
    }

    Endpoint endpoint(int port) {
        return new Endpoint(address, port);
    }
}
