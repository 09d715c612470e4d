package org.cep.authority.web;

import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.cep.authority.store.Logins;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.PasswordHash;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.RateLimit;
import org.cep.host.http.Request;
import org.cep.host.http.Response;
import org.cep.host.log.Event;

/** Demands HTTP Basic credentials (RFC 7617) with every request. For the server's thread only. */
final class LoginCheck implements Function<Request, Response> {
    static final int FREE_FAILURES = 5;
    private static final int PAUSE_SECONDS = 30;
    static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(PAUSE_SECONDS);
    private static final long MEMORY_NANOS = 20 * PAUSE_NANOS;
    private static final int SOURCES = 4096;

    private record Failed(int times, long lastNanos) {}

    private final Function<Request, Response> site;
    private final Logins logins;
    private final Consumer<Event> events;
    private final LongSupplier clock;
    private final RateLimit slowHashes;
    private final PasswordHash decoy = PasswordHash.decoy(new SecureRandom());
    private final Secret pepper = Secret.random(Hashes.LENGTH, new SecureRandom());
    private final LinkedHashMap<InetAddress, Failed> failures = new LinkedHashMap<>();

    /** For each stored hash, a quick one of the password that matched it, since the page asks every few seconds. */
    private final Map<PasswordHash, byte[]> proven = new HashMap<>();

    LoginCheck(Function<Request, Response> site, Logins logins, Consumer<Event> events, LongSupplier clock) {
        this.site = site;
        this.logins = logins;
        this.events = events;
        this.clock = clock;
        slowHashes = new RateLimit(1, 2 * FREE_FAILURES, clock.getAsLong());
    }

    @Override
    public Response apply(Request request) {
        long now = clock.getAsLong();
        Failed failed = failures.get(request.source());
        int times = failed == null || now - failed.lastNanos > MEMORY_NANOS ? 0 : failed.times;
        // Even the right password waits, or the pause would tell it from a wrong one.
        if (failed != null && times >= FREE_FAILURES && now - failed.lastNanos < PAUSE_NANOS) {
            return busy();
        }
        String[] credentials = credentials(request.authorization());
        if (credentials.length != 2) {
            return challenge();
        }
        Optional<PasswordHash> stored = logins.find(credentials[0]);
        PasswordHash hash = stored.orElse(decoy);
        byte[] quick = Hashes.hmacSha256(pepper, credentials[1].getBytes(StandardCharsets.UTF_8));
        if (Hashes.equal(quick, proven.getOrDefault(hash, new byte[0]))) {
            return site.apply(request.by(credentials[0]));
        }
        // An unknown name may be a password in the wrong field.
        Map<String, String> who = Map.of(
                "login",
                stored.isPresent() ? credentials[0] : "",
                "address",
                request.source().getHostAddress());
        boolean tried = slowHashes.admits(now);
        if (tried && hash.matches(credentials[1])) {
            proven.put(hash, quick);
            events.accept(new Event(Event.Severity.INFO, "login", "a password for the page was accepted", who));
            return site.apply(request.by(credentials[0]));
        }
        failures.putLast(request.source(), new Failed(times + 1, now));
        if (failures.size() > SOURCES) {
            failures.pollFirstEntry();
        }
        events.accept(new Event(Event.Severity.WARNING, "login-failed", "a login to the page failed", who));
        return tried ? challenge() : busy();
    }

    /** The name and the password, if the header has both. */
    private static String[] credentials(String header) {
        String[] words = header.strip().split(" +", 2);
        try {
            return words.length == 2 && words[0].equalsIgnoreCase("Basic")
                    ? new String(Base64.getDecoder().decode(words[1]), StandardCharsets.UTF_8).split(":", 2)
                    : new String[0];
        } catch (IllegalArgumentException notBase64) {
            return new String[0];
        }
    }

    private static Response challenge() {
        return Response.line(401, "Log in with a name and password from cep-authority login.")
                .with("WWW-Authenticate", "Basic realm=\"CEP authority\", charset=\"UTF-8\"");
    }

    private static Response busy() {

        return Response.line(429, "Too many logins have failed. Try again in " + PAUSE_SECONDS + " seconds.")
                .with("Retry-After", Integer.toString(PAUSE_SECONDS));
    }
}
