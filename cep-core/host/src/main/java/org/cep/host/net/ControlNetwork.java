package org.cep.host.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Dialer;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;

/** The control thread and its connections. Conversations, listeners and tasks all run on that thread. */
@SuppressWarnings("FutureReturnValueIgnored") // tasks report their own faults
public final class ControlNetwork implements Dialer, Executor, AutoCloseable {
    private static final UnpooledByteBufAllocator BUFFERS = new UnpooledByteBufAllocator(false);

    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("control", true), NioIoHandler.newFactory());
    private final Consumer<Throwable> fault;
    private final Duration patience;
    private final LongSupplier clock;

    /** {@code fault} hears of anything that our own code throws on the control thread. */
    public ControlNetwork(Consumer<Throwable> fault) {
        this(fault, System::nanoTime);
    }

    /** Listeners and conversations are told the time by {@code clock}, in nanoseconds. */
    public ControlNetwork(Consumer<Throwable> fault, LongSupplier clock) {
        this(fault, clock, Duration.ofSeconds(10));
    }

    /** {@code patience} is how long a stranger has to prove who it is, and how long a member may say nothing. */
    ControlNetwork(Consumer<Throwable> fault, LongSupplier clock, Duration patience) {
        this.clock = clock;
        this.fault = fault;
        this.patience = patience;
    }

    /** Starts listening, or throws a {@code Problem}. Not for the control thread itself. */
    public void listen(Endpoint endpoint, Listener listener) {
        ConnectionLimiter<TcpLink> limiter = new ConnectionLimiter<>();
        ChannelFuture bound = new ServerBootstrap()
                .group(thread)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, BUFFERS)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel channel) {
                        admit(channel, listener, limiter);
                    }
                })
                .bind(endpoint.address(), endpoint.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new Problem("cannot listen on " + endpoint + ": " + Failures.describe(bound.cause()), bound.cause());
        }
        SegmentSize.limit(endpoint.port());
    }

    /** For the control thread only. */
    @Override
    public Link dial(Endpoint endpoint, Conversation conversation) {
        return dial(new Bootstrap(), endpoint, conversation);
    }

    /** Dials from one of this host's addresses, in place of the one that routing would choose. */
    public Dialer from(InetAddress source) {
        return (endpoint, conversation) -> dial(new Bootstrap().localAddress(source, 0), endpoint, conversation);
    }

    private Link dial(Bootstrap bootstrap, Endpoint endpoint, Conversation conversation) {
        TcpLink link = new TcpLink(_ -> {}, fault, clock, patience);
        ChannelFuture connecting = bootstrap
                .group(thread)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.ALLOCATOR, BUFFERS)
                .handler(link)
                .connect(endpoint.address(), endpoint.port());
        link.attach(connecting.channel());
        link.converse(conversation, thread);
        // A failure may be known already, and the caller must have its link before it hears of one.
        execute(() -> connecting.addListener(done -> {
            if (!done.isSuccess()) {
                link.fail(Failures.describe(
                        Objects.requireNonNullElse(done.cause().getCause(), done.cause())));
            }
        }));
        return link;
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(guarded(task));
    }

    public void every(long periodNanos, Runnable task) {
        thread.scheduleWithFixedDelay(guarded(task), 0, periodNanos, TimeUnit.NANOSECONDS);
    }

    /** Runs a task on the control thread and waits for its result. */
    public <T> T call(Supplier<T> task) {
        try {
            return CompletableFuture.supplyAsync(task, thread).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(1, TimeUnit.SECONDS);
    }

    private void admit(SocketChannel channel, Listener listener, ConnectionLimiter<TcpLink> limiter) {
        TcpLink link = new TcpLink(limiter::release, fault, clock, patience);
        link.attach(channel);
        channel.pipeline().addLast(link);
        long now = clock.getAsLong();
        limiter.admit(link, channel.remoteAddress().getAddress().getHostAddress(), now)
                .ifPresent(surplus -> surplus.fail("too many connections"));
        if (channel.isOpen()) {
            try {
                link.converse(listener.accept(link, now), thread);
            } catch (RuntimeException | Error e) {
                fault.accept(e);
                link.fail(Failures.describe(e));
            }
        }
    }

    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                fault.accept(e);
            }
        };
    }
}
