package org.cep.host.log;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * RFC 5424 messages whose text is the event's JSON: one to a datagram (RFC 5426), or counted over TCP (RFC 6587) or TLS
 * (RFC 5425).
 */
final class SyslogClient implements Destination {
    /** The project has no enterprise number. RFC 5612 sets this one aside for examples, so it is nobody else's. */
    private static final String ELEMENT = "cep@32473";

    private final EventSettings.Syslog settings;
    private final SocketAddress collector;
    private final String origin;
    private final String source;
    private final SyslogStream stream;

    SyslogClient(EventSettings.Syslog settings, String program, String source) {
        this.source = source.replaceAll("[\"\\\\\\]]", "\\\\$0");
        this.settings = settings;
        collector = new InetSocketAddress(
                settings.collector().address(), settings.collector().port());
        stream = new SyslogStream(collector, settings.tls());
        origin = hostName() + " " + program + " " + ProcessHandle.current().pid();
    }

    @Override
    public void write(Event event, String time, long sequence, String json) throws IOException {
        int priority = settings.facility() * 8 + event.severity().code;
        // RFC 5424, section 7.3.1, has the number go from 1 to 2147483647 and begin again.
        String data = "[meta sequenceId=\"" + ((sequence - 1) % Integer.MAX_VALUE + 1) + "\"][" + ELEMENT + " id=\""
                + event.id() + "\" source=\"" + source + "\"]";
        String message = "<" + priority + ">1 " + time + " " + origin + " " + event.type() + " " + data + " " + json;
        if (settings.tcp()) {
            stream.write(ascii(message.length() + " " + message));
        } else {
            try (DatagramChannel channel = DatagramChannel.open()) {
                channel.send(ByteBuffer.wrap(ascii(message)), collector);
            }
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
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

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    @Override
    public String toString() {
        return "the syslog collector " + settings.collector();
    }
}
