package org.cep.authority.cli;

import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.cep.authority.server.Authority;
import org.cep.authority.server.SessionState.Answer;
import org.cep.authority.store.AuthorityState;
import org.cep.core.control.Health;
import org.cep.core.control.TrafficReport;
import org.cep.core.directory.Binding;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;
import org.cep.host.net.CommandSocket;
import org.cep.host.net.Reply;

/** Both ends of the socket on which a command has the serving authority put a question to CEPs. */
final class AuthoritySocket {

    private static final String IDENTIFY = "identify";
    private static final String TRAFFIC = "traffic";
    private static final int PATIENCE_SECONDS = 5;

    /** So many full reports fit into one reply. */
    private static final int CEPS_PER_REQUEST = 16;

    /**
     * What a CEP has seen.
     *
     * @param troubles each stream that it is due and does not get or send, with the cause
     */
    record Seen(long cepId, TrafficReport traffic, List<String> troubles) {}

    private final Authority authority;
    private final Executor control;

    private AuthoritySocket(Authority authority, Executor control) {
        this.authority = authority;
        this.control = control;
    }

    /** CEPs are served without it, so a socket that cannot be made is only logged. */
    static void serve(AuthorityState home, Authority authority, Executor control, Consumer<String> log) {
        try {
            CommandSocket socket = CommandSocket.open(home.socket());
            Thread.ofPlatform()
                    .name("commands")
                    .daemon()
                    .start(() -> socket.serve(new AuthoritySocket(authority, control)::answer));
        } catch (Problem problem) {
            log.accept("cep-authority identify and stage cannot reach the CEPs: " + problem.getMessage());
        }
    }

    static Reply identify(AuthorityState home, Binding cep) {
        return ask(home, IDENTIFY + " " + cep.cepId());
    }

    /** Leaves out the CEPs that do not answer. Throws a {@code Problem} if the authority does not. */
    static List<Seen> traffic(AuthorityState home, Collection<Binding> ceps) {
        List<Seen> seen = new ArrayList<>();
        for (List<Binding> some :
                ceps.stream().gather(Gatherers.windowFixed(CEPS_PER_REQUEST)).toList()) {
            Reply reply =
                    ask(home, some.stream().map(cep -> " " + cep.cepId()).collect(Collectors.joining("", TRAFFIC, "")));
            if (reply.status() != 0) {
                throw new Problem("the serving authority is of an earlier release; restart it");
            }
            seen.addAll(WireReader.whole(
                    Base64.getDecoder().decode(reply.out()),
                    "the serving authority's reply",
                    in -> in.list(
                            CEPS_PER_REQUEST,
                            item -> new Seen(
                                    item.i64(),
                                    TrafficReport.read(item),
                                    item.list(Health.MAX_ITEMS, WireReader::text)))));
        }
        return seen;
    }

    private static Reply ask(AuthorityState home, String request) {
        return CommandSocket.ask(home.socket(), "authority", "cep-authority serve", request);
    }

    private Reply answer(String request) {
        List<String> words = List.of(request.split(" ", -1));
        List<Long> cepIds;
        try {
            cepIds = words.stream().skip(1).map(Long::parseLong).toList();
        } catch (NumberFormatException e) {
            cepIds = List.of();
        }
        return switch (cepIds.isEmpty() ? "" : words.getFirst()) {
            case IDENTIFY -> callRoll(cepIds.getFirst());
            case TRAFFIC -> gatherTraffic(cepIds);
            default -> new Reply(1, "", "cannot be called by this release");
        };
    }

    private Reply callRoll(long cepId) {
        CompletableFuture<Answer> asked = new CompletableFuture<>();
        control.execute(() -> authority.identify(cepId, asked::complete, System.nanoTime()));
        Answer answer = asked.completeOnTimeout(Answer.SILENT, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        return answer == Answer.IDENTIFIED ? new Reply(0, answer.words(), "") : new Reply(1, "", answer.words());
    }

    private Reply gatherTraffic(List<Long> cepIds) {
        List<Seen> seen = cepIds.stream().map(this::askForTraffic).toList().stream()
                .flatMap(asked -> asked.join().stream())
                .toList();
        WireWriter out = new WireWriter()
                .list(
                        seen,
                        (item, one) -> one.traffic.write(item.i64(one.cepId)).list(one.troubles, WireWriter::remark));
        return new Reply(0, Base64.getEncoder().encodeToString(out.toArray()), "");
    }

    private CompletableFuture<Optional<Seen>> askForTraffic(long cepId) {
        CompletableFuture<Optional<Seen>> asked = new CompletableFuture<>();
        control.execute(() -> {
            boolean connected = authority.askForTraffic(
                    cepId,
                    (traffic, health) -> asked.complete(Optional.of(new Seen(cepId, traffic, troubles(health)))));
            if (!connected) {
                asked.complete(Optional.empty());
            }
        });
        return asked.completeOnTimeout(Optional.empty(), PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    private static List<String> troubles(Health health) {
        return health.flows().stream()
                .filter(flow -> !flow.trouble().isEmpty())
                .map(flow -> flow.name() + ": " + flow.trouble())
                .toList();
    }
}
