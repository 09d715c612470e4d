package org.cep.bench.speed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.cep.appliance.port.Port;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** A UDP socket that sends to one address, or back to whoever sent last. */
final class UdpWire implements Wire {
    private final DatagramChannel channel;
    private final Selector selector;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(Frame.MAX_LENGTH);
    private final boolean listens;
    private SocketAddress peer;

    private UdpWire(Endpoint endpoint, boolean listens) {
        this.listens = listens;
        peer = new InetSocketAddress(endpoint.address(), endpoint.port());
        try {
            channel = DatagramChannel.open(
                    endpoint.address() instanceof Inet4Address
                            ? StandardProtocolFamily.INET
                            : StandardProtocolFamily.INET6);
            if (listens) {
                channel.bind(peer);
            }
            selector = Selector.open();
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            throw new Problem("cannot open a UDP socket for " + endpoint + ": " + Failures.describe(e), e);
        }
    }

    static UdpWire at(Endpoint local) {
        return new UdpWire(local, true);
    }

    static UdpWire to(Endpoint remote) {
        return new UdpWire(remote, false);
    }

    @Override
    public void send(byte[] bytes, int length) {
        try {
            channel.send(buffer.clear().put(bytes, 0, length).flip(), peer);
        } catch (IOException e) {
            // A mirror outlives a sender that it cannot answer.
            if (!listens) {
                throw new Problem("cannot send to " + peer + ": " + Failures.describe(e), e);
            }
        }
    }

    @Override
    public int receive(byte[] bytes) {
        try {
            selector.select(_ -> {}, Port.PATIENCE_MILLIS);
            SocketAddress sender = channel.receive(buffer.clear());
            if (sender != null && listens) {
                peer = sender;
            }
            buffer.get(0, bytes, 0, buffer.position());
            return buffer.position();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void wake() {
        selector.wakeup();
    }

    @Override
    public void close() {
        try {
            selector.close();
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
