package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.cep.authority.store.Database;
import org.cep.authority.store.Logins;
import org.cep.core.crypto.PasswordHash;
import org.cep.host.http.Request;
import org.cep.host.http.Response;
import org.cep.host.log.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoginCheckTest {
    private static final String RIGHT = "night:grüß dich: Bär";

    /** Of that password with a salt of zeros and 2 iterations, by Python's hashlib.pbkdf2_hmac. */
    private static final PasswordHash STORED = PasswordHash.decode(
            "pbkdf2-sha256:2:" + "0".repeat(32) + ":c64061dff5f899a6a4138a6f47f8c478102c91e27358c796f8163a0c099ef937");

    private final Database database = Database.inMemory();
    private final Logins logins = new Logins(database);
    private final List<Event> events = new ArrayList<>();
    private long nowNanos;
    private final LoginCheck gate = new LoginCheck(_ -> Response.line(200, "in"), logins, events::add, () -> nowNanos);

    @BeforeEach
    void addLogin() {
        logins.set("night", STORED);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void onlyAStoredNameAndItsPasswordGetIn() {
        for (String header :
                List.of("", "Basic", "Basic !!", "Bearer x", basic("night"), basic("night:"), basic("my secret:x"))) {
            assertThat(status(header, 1)).as(header).isEqualTo(401);
        }
        assertThat(status(basic(RIGHT), 1)).isEqualTo(200);
        assertThat(status(basic("NIGHT:gru\u0308ß dich: Bär"), 1)).isEqualTo(200);
        assertThat(events.toString()).contains("login-failed").doesNotContain("secret", "dich");
    }

    @Test
    void guesserIsPausedEvenWithTheRightPasswordAndOthersAreNot() {
        assertThat(status(basic(RIGHT), 2)).isEqualTo(200);
        for (int i = 0; i < LoginCheck.FREE_FAILURES; i++) {
            assertThat(status(basic("night:" + i), 1)).isEqualTo(401);
        }
        assertThat(status(basic(RIGHT), 1)).isEqualTo(429);
        assertThat(status(basic(RIGHT), 2)).isEqualTo(200);
        nowNanos += LoginCheck.PAUSE_NANOS;
        assertThat(status(basic(RIGHT), 1)).isEqualTo(200);
        assertThat(status(basic("night:again"), 1)).isEqualTo(401);
        assertThat(status(basic("night:and again"), 1)).isEqualTo(429);
    }

    @Test
    void manySourcesCannotKeepTheServerHashing() {
        assertThat(status(basic(RIGHT), 1)).isEqualTo(200);
        assertThat(IntStream.range(2, 40)
                        .map(source -> status(basic("night:x"), source))
                        .filter(status -> status == 401)
                        .count())
                .isLessThan(10);
        assertThat(status(basic(RIGHT), 1)).isEqualTo(200);
    }

    @Test
    void newPasswordShutsOutTheOldAtOnce() {
        assertThat(status(basic(RIGHT), 1)).isEqualTo(200);
        logins.set("Night", new PasswordHash(3, STORED.salt(), STORED.hash()));
        assertThat(status(basic(RIGHT), 1)).isEqualTo(401);
    }

    private int status(String authorization, int source) {
        return gate.apply(new Request(
                        "/", Map.of(), authorization, InetAddress.ofLiteral("192.0.2." + source), false, ""))
                .status();
    }

    static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8));
    }
}
