package org.cep.host.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;
import org.cep.host.cli.Failures;

/** A Unix socket in the state directory, open to its owner alone. Each connection carries one request and its reply. */
public final class CommandSocket {

    private static final int VERSION = 1;
    private static final int MAX_REQUEST = 64 << 10;
    private static final int MAX_REPLY = 16 << 20;
    private static final int PATIENCE_SECONDS = 10;

    private final ServerSocketChannel server;

    private CommandSocket(ServerSocketChannel server) {
        this.server = server;
    }

    /** The caller holds the state directory's lock, so any socket that is there is a dead process's. */
    public static CommandSocket open(Path path) {
        try {
            Files.deleteIfExists(path);
            ServerSocketChannel server =
                    ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(path));
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
            return new CommandSocket(server);
        } catch (IOException e) {
            throw new Problem("cannot make the socket " + path + ": " + Failures.describe(e), e);
        }
    }

    /** Answers requests for ever, one at a time. */
    public void serve(Function<String, Reply> answer) {
        while (true) {
            try (SocketChannel channel = server.accept()) {
                closeLater(channel);
                Reply reply = answer.apply(WireReader.whole(readAll(channel, MAX_REQUEST), "the request", in -> {
                    in.version(VERSION);
                    return utf8(in.blob());
                }));
                write(
                        channel,
                        new WireWriter()
                                .u8(reply.status())
                                .blob(utf8(reply.out()))
                                .blob(utf8(reply.err())));
            } catch (IOException | Problem askerWentAway) {
                // Also keeps a shortage of descriptors from making this spin.
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    /** Messages call the listener {@code program}, such as "CEP", and say to start it with {@code command}. */
    public static Reply ask(Path path, String program, String command, String request) {
        try (SocketChannel channel = connect(path, program, command)) {
            closeLater(channel);
            write(channel, new WireWriter().u8(VERSION).blob(utf8(request)));
            channel.shutdownOutput();
            return WireReader.whole(
                    readAll(channel, MAX_REPLY),
                    "the running " + program + "'s reply",
                    in -> new Reply(in.u8(), utf8(in.blob()), utf8(in.blob())));
        } catch (IOException e) {
            throw new Problem(
                    "the " + program + " at " + path + " did not answer within " + PATIENCE_SECONDS + " s", e);
        }
    }

    public static boolean isListening(Path path) {
        try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static SocketChannel connect(Path path, String program, String command) {
        try {
            return SocketChannel.open(UnixDomainSocketAddress.of(path));
        } catch (IOException e) {
            String why = Failures.describe(e);
            throw new Problem(
                    why.contains("denied")
                            ? path + ": permission denied; run this as the user who runs the " + program
                            : "no " + program + " is running on " + path.getParent() + " (" + why + "); start it with "
                                    + command,
                    e);
        }
    }

    private static void closeLater(SocketChannel channel) {
        CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    try {
                        channel.close();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    private static byte[] readAll(SocketChannel channel, int limit) throws IOException {
        return Channels.newInputStream(channel).readNBytes(limit);
    }

    private static void write(SocketChannel channel, WireWriter message) throws IOException {
        Channels.newOutputStream(channel).write(message.toArray());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static String utf8(Bytes bytes) {
        return new String(bytes.array(), StandardCharsets.UTF_8);
    }
}
