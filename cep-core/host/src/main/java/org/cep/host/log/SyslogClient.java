package org.cep.host.log;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** RFC 5424 messages whose text is the event's JSON: one to a datagram (RFC 5426), or counted over TCP (RFC 6587). */
final class SyslogClient implements Destination {
    private static final int CONNECT_MILLIS = 3000;

    private final EventSettings.Syslog settings;
    private final SocketAddress collector;
    private final String origin;
    private @Nullable SocketChannel connection;

    SyslogClient(EventSettings.Syslog settings, String program) {
        this.settings = settings;
        collector = new InetSocketAddress(
                settings.collector().address(), settings.collector().port());
        origin = hostName() + " " + program + " " + ProcessHandle.current().pid();
    }

    @Override
    public void write(Event event, String time, String json) throws IOException {
        int priority = settings.facility() * 8 + event.severity().code;
        String message = "<" + priority + ">1 " + time + " " + origin + " " + event.type() + " - " + json;
        if (settings.tcp()) {
            stream(ascii(message.length() + " " + message));
        } else {
            try (DatagramChannel channel = DatagramChannel.open()) {
                channel.send(ascii(message), collector);
            }
        }
    }

    private void stream(ByteBuffer message) throws IOException {
        SocketChannel channel = connection;
        connection = null;
        if (channel != null && hasEnded(channel)) {
            channel.close();
            channel = null;
        }
        boolean fresh = channel == null;
        channel = channel == null ? SocketChannel.open() : channel;
        try {
            if (fresh) {
                channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
                channel.socket().connect(collector, CONNECT_MILLIS);
            }
            channel.write(message);
            connection = channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** The first write after a collector has gone would succeed, and be lost. */
    private static boolean hasEnded(SocketChannel channel) {
        try {
            channel.configureBlocking(false);
            boolean ended = channel.read(ByteBuffer.allocate(256)) < 0;
            channel.configureBlocking(true);
            return ended;
        } catch (IOException reset) {
            return true;
        }
    }

    /** From the kernel, since the JDK would ask DNS. */
    private static String hostName() {
        try {
            String name = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            return name.matches("[!-~]{1,255}") ? name : "-";
        } catch (IOException hidden) {
            return "-";
        }
    }

    private static ByteBuffer ascii(String text) {
        return StandardCharsets.US_ASCII.encode(text);
    }

    @Override
    public String toString() {
        return "the syslog collector " + settings.collector();
    }
}
