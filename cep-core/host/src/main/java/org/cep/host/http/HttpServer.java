package org.cep.host.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** Answers one request on each connection, on a thread of its own. A site may block that thread briefly. */
@SuppressWarnings("FutureReturnValueIgnored") // a connection that fails to close has nobody to tell
public final class HttpServer implements AutoCloseable {
    static final int MAX_CONNECTIONS = 32;
    static final int MAX_LINE_BYTES = 4096;
    static final int MAX_HEADER_BYTES = 16_384;
    private static final Duration LIFETIME = Duration.ofSeconds(20);

    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());
    private final SequencedSet<Channel> connections = new LinkedHashSet<>();
    private final Endpoint endpoint;

    /**
     * Starts listening, or throws a {@code Problem}. Port 0 takes any free port.
     *
     * @param fault hears of anything that the site throws, which costs that request a status of 500
     */
    public HttpServer(Endpoint listen, Optional<Tls> tls, Function<Request, Response> site, Consumer<Throwable> fault) {
        this(listen, tls, site, fault, LIFETIME);
    }

    /** {@code lifetime} is how long a client has to ask and to take the answer. */
    HttpServer(
            Endpoint listen,
            Optional<Tls> tls,
            Function<Request, Response> site,
            Consumer<Throwable> fault,
            Duration lifetime) {
        boolean localNamesOnly = listen.address().isLoopbackAddress() && tls.isEmpty();
        ChannelFuture bound = new ServerBootstrap()
                .group(thread)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(false))
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        tls.ifPresent(keys -> keys.secure(channel));
                        channel.pipeline().addLast(codec(), new Exchange(site, fault, localNamesOnly));
                        admit(channel, lifetime);
                    }
                })
                .bind(listen.address(), listen.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new Problem("cannot listen on " + listen + ": " + Failures.describe(bound.cause()), bound.cause());
        }
        endpoint =
                new Endpoint(listen.host(), ((InetSocketAddress) bound.channel().localAddress()).getPort());
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(500, TimeUnit.MILLISECONDS);
    }

    private static HttpServerCodec codec() {
        return new HttpServerCodec(
                new HttpDecoderConfig().setMaxInitialLineLength(MAX_LINE_BYTES).setMaxHeaderSize(MAX_HEADER_BYTES));
    }

    /** The oldest gives way: an honest request is over in moments, so idle connections cannot lock it out. */
    private void admit(Channel channel, Duration lifetime) {
        if (connections.size() == MAX_CONNECTIONS) {
            connections.removeFirst().close();
        }
        connections.add(channel);
        Future<?> deadline = thread.schedule(() -> channel.close(), lifetime.toNanos(), TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(_ -> {
            connections.remove(channel);
            deadline.cancel(false);
        });
    }
}
