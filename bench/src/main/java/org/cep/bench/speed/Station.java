package org.cep.bench.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.cep.appliance.port.Capture;
import org.cep.appliance.port.Port;
import org.cep.appliance.port.Ports;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Endpoint;

/** One end of round trips: a wire, and what is said on it. */
public final class Station implements AutoCloseable {
    final Wire wire;
    final Echo echo;

    Station(Wire wire, Echo echo) {
        this.wire = wire;
        this.echo = echo;
    }

    /** Raw GOOSE on an interface of this machine, from that interface's address. */
    public static Station onInterface(String name) throws IOException {
        Port port = Ports.open(name, Capture.AF_PACKET);
        String address = Files.readString(Path.of("/sys/class/net", name, "address"));
        return new Station(Wire.of(port), new Echo.OfGoose(MacAddress.parse(address.strip())));
    }

    public static Station listeningAt(Endpoint local) {
        return new Station(UdpWire.at(local), new Echo.OfUdp());
    }

    public static Station talkingTo(Endpoint mirror) {
        return new Station(UdpWire.to(mirror), new Echo.OfUdp());
    }

    @Override
    public void close() {
        wire.close();
    }
}
