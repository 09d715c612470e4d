package org.cep.host.net;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/** One connection. Each message is a 32-bit length and that many bytes. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write or close shows as the channel closing
final class TcpLink extends ByteToMessageDecoder implements Link {
    /** More than an exchange of directories and a handshake need. */
    static final int STRANGER_MESSAGES = 16;

    /** The JDK copies the whole of a buffer at each attempt to write it, however little the socket takes. */
    private static final int SLICE = 64 << 10;

    private final Consumer<TcpLink> unstrange;
    private final Consumer<Throwable> fault;
    private final LongSupplier clock;
    private final Duration patience;
    private @Nullable Channel channel;
    private @Nullable Conversation conversation;
    private @Nullable Future<?> timer;
    private int limit = STRANGER_LIMIT;
    private boolean trusted;
    private int strangerMessages;
    private long heardNanos;

    /** {@code unstrange} hears when the link stops being a stranger's; {@code fault} hears of errors in our own code. */
    TcpLink(Consumer<TcpLink> unstrange, Consumer<Throwable> fault, LongSupplier clock, Duration patience) {
        this.unstrange = unstrange;
        this.fault = fault;
        this.clock = clock;
        this.patience = patience;
        heardNanos = clock.getAsLong();
    }

    void attach(Channel newChannel) {
        channel = newChannel;
    }

    void converse(Conversation newConversation, ScheduledExecutorService thread) {
        conversation = newConversation;
        watch(thread);
    }

    @Override
    public void send(byte[] message) {
        send(new byte[0], message);
    }

    @Override
    public void send(byte[] start, byte[] message) {
        Channel open = requireNonNull(channel);
        open.write(Unpooled.wrappedBuffer(
                new WireWriter().i32(start.length + message.length).fixed(start).toArray()));
        for (int at = 0; at < message.length; at += SLICE) {
            open.write(Unpooled.wrappedBuffer(message, at, Math.min(SLICE, message.length - at)));
        }
        open.flush();
    }

    @Override
    public void allow(int bytes) {
        limit = Math.max(limit, bytes);
    }

    @Override
    public void trust() {
        trusted = true;
        allow(ENROLLED_LIMIT);
        unstrange.accept(this);
    }

    @Override
    public void close() {
        conversation = null;
        Channel open = requireNonNull(channel);
        if (open.isActive()) {
            // If the other end never takes the rest, the watch closes the link.
            open.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            fail("closed");
        }
    }

    /** Closes at once, and tells the conversation why. */
    void fail(String reason) {
        stopWatching();
        Conversation ended = conversation;
        conversation = null;
        if (requireNonNull(channel).isRegistered()) {
            channel.close();
        }
        if (ended != null) {
            try {
                ended.closed(reason, clock.getAsLong());
            } catch (RuntimeException | Error e) {
                // Netty would swallow it in a timer or a listener.
                fault.accept(e);
            }
        }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
        if (conversation == null) {
            in.skipBytes(in.readableBytes());
            return;
        }
        if (in.readableBytes() < Integer.BYTES || !context.channel().isWritable()) {
            return;
        }
        long length = in.getUnsignedInt(in.readerIndex());
        if (length > limit) {
            in.skipBytes(in.readableBytes());
            fail("a message of " + length + " bytes is over the limit of " + limit + "; is this a CEP control port?");
        } else if (in.readableBytes() >= Integer.BYTES + length) {
            byte[] message = new byte[(int) length];
            in.skipBytes(Integer.BYTES).readBytes(message);
            try {
                if (!trusted && ++strangerMessages > STRANGER_MESSAGES) {
                    throw new Problem("too many messages before a handshake");
                }
                conversation.received(message, clock.getAsLong());
                heardNanos = trusted ? clock.getAsLong() : heardNanos;
            } catch (Problem problem) {
                fail(String.valueOf(problem.getMessage()));
            }
        }
    }

    /** One who does not read our answers gets no more questions in, not even those that have already arrived. */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        context.channel().config().setAutoRead(context.channel().isWritable());
        if (context.channel().isWritable()) {
            // Later, since this may be a send from inside the decoder.
            context.executor().execute(() -> context.pipeline().fireChannelRead(Unpooled.EMPTY_BUFFER));
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        // The decoder would otherwise go on reading with auto-read off.
        discardSomeReadBytes();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        unstrange.accept(this);
        fail("the other end closed the connection");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable caught) {
        Throwable cause = caught instanceof DecoderException && caught.getCause() != null ? caught.getCause() : caught;
        if (!(cause instanceof IOException)) {
            fault.accept(cause);
        }
        fail(Failures.describe(cause));
    }

    private void watch(ScheduledExecutorService thread) {
        long left = heardNanos + patience.toNanos() - clock.getAsLong();
        if (left <= 0) {
            fail("no answer in " + patience.toSeconds() + " s");
        } else {
            timer = thread.schedule(() -> watch(thread), left, TimeUnit.NANOSECONDS);
        }
    }

    private void stopWatching() {
        if (timer != null) {
            timer.cancel(false);
        }
    }
}
