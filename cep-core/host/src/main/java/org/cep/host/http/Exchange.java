package org.cep.host.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** One connection's request and answer. Whatever follows the request's head is thrown away. */
@SuppressWarnings("FutureReturnValueIgnored") // the connection ends either way
final class Exchange extends SimpleChannelInboundHandler<HttpObject> {
    /** A foreign page that points its own DNS name at loopback still sends that name as the host. */
    private static final Pattern LOCAL_NAME = Pattern.compile("(?i)(localhost\\.?|[0-9.]+|\\[[0-9a-f:.]+])(:\\d+)?");

    private static final Map<String, String> ALWAYS = Map.of(
            "Connection", "close",
            "Cache-Control", "no-store",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");

    private final Function<Request, Response> site;
    private final Consumer<Throwable> fault;
    private final boolean localNamesOnly;
    private boolean answered;

    Exchange(Function<Request, Response> site, Consumer<Throwable> fault, boolean localNamesOnly) {
        this.site = site;
        this.fault = fault;
        this.localNamesOnly = localNamesOnly;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject part) {
        if (part instanceof HttpRequest head && !answered) {
            answered = true;
            InetAddress source = ((InetSocketAddress) context.channel().remoteAddress()).getAddress();
            context.writeAndFlush(encode(answer(head, source))).addListener(ChannelFutureListener.CLOSE);
        }
    }

    /** A client that hangs up or speaks something else is not worth a line in the log. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error) {
            fault.accept(cause);
        }
        context.close();
    }

    private Response answer(HttpRequest head, InetAddress source) {
        if (head.decoderResult().isFailure()) {
            return Response.line(
                    400,
                    "This is not HTTP, or its first line is over " + HttpServer.MAX_LINE_BYTES
                            + " bytes, or its headers are over " + HttpServer.MAX_HEADER_BYTES + ".");
        }
        // A browser lets another site's page send this header only after a preflight request, which is refused here.
        boolean posted = head.method().equals(HttpMethod.POST) && head.headers().contains("X-Requested-With");
        if (!posted && !head.method().equals(HttpMethod.GET) && !head.method().equals(HttpMethod.HEAD)) {
            return Response.READ_ONLY;
        }
        if (localNamesOnly
                && !LOCAL_NAME.matcher(head.headers().get("Host", "localhost")).matches()) {
            return Response.line(421, "Ask for this server as localhost or by its IP address.");
        }
        Request request;
        try {
            QueryStringDecoder target = new QueryStringDecoder(head.uri());
            Map<String, String> query = new HashMap<>();
            target.parameters().forEach((name, values) -> query.put(name, values.getFirst()));
            request = new Request(target.path(), query, head.headers().get("Authorization", ""), source, posted, "");
        } catch (IllegalArgumentException e) {
            return Response.line(400, "The address has a malformed % escape.");
        }
        try {
            return site.apply(request);
        } catch (RuntimeException e) {
            fault.accept(e);
            return Response.line(500, "The request failed; the program's log says why.");
        }
    }

    private static FullHttpResponse encode(Response response) {
        FullHttpResponse encoded = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                Unpooled.wrappedBuffer(response.body().array()));
        ALWAYS.forEach(encoded.headers()::set);
        response.headers().forEach(encoded.headers()::set);
        encoded.headers()
                .set("Content-Type", response.type())
                .setInt("Content-Length", response.body().length());
        return encoded;
    }
}
