package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Token;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Role;
import org.cep.host.file.StateDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How long a token works, and that its secret then leaves the disk. */
class InvitationExpiryTest {
    @TempDir
    Path folder;

    @Test
    void invitationLastsAWeekUnlessToldOtherwise() {
        AuthorityFixture office = office().init();
        Instant before = Instant.now().minusSeconds(1);
        Token usual = office.invite("relay", 1);
        Token brief = Token.parse(
                office.succeed("invite", "breaker", "--device", "02:00:00:00:00:02", "--valid-for", "1h30m"));

        assertThat(expiry(usual).minus(Duration.ofDays(7))).isBetween(before, Instant.now());
        assertThat(expiry(brief).minus(Duration.ofMinutes(90))).isBetween(before, Instant.now());
        assertThat(office.succeed("list")).contains(expiry(brief).toString());
        assertThat(office.succeed("list", "--json")).contains(expiry(usual).toString());
        for (String bad : List.of("0s", "7", "366d", "soon")) {
            assertThat(office.run("invite", "relay", "--replace", "--valid-for", bad))
                    .matches(ran -> ran.status() == 2 && ran.err().contains("--valid-for"));
        }
    }

    @Test
    void expiredTokenIsRefusedAndCanBeReplaced() {
        AuthorityFixture office = office().init();
        Token late = expired(office, "relay", 1);

        assertThat(office.roll()).containsExactly("relay expired");
        assertThat(office.refusal(late)).contains("the invitation for relay expired at", "--replace");
        office.enrol(Token.parse(office.succeed("invite", "relay", "--replace")));
        assertThat(office.succeed("list", "02:00:00:00:00:01"))
                .contains("enrolled")
                .doesNotContain("expired");
        assertThat(office.succeed("audit")).contains("the invitation for relay on bus default expired");
    }

    @Test
    void expiredInvitationReservesNothing() {
        AuthorityFixture office = office().init();
        expired(office, "relay", 1);
        expired(office, "breaker", 2);

        office.invite("relay", 2);
        office.succeed("revoke", "breaker");
        assertThat(office.roll()).containsExactly("relay invited");
    }

    @Test
    void usedCancelledAndExpiredSecretsLeaveEveryFile() throws IOException {
        AuthorityFixture office = office().init();
        // An open connection keeps the write-ahead log in being, as a serving authority does.
        try (Database serving = home().open()) {
            Token used = office.invite("used", 1);
            Token cancelled = office.invite("cancelled", 2);
            Token late = expired(office, "late", 3);
            assertThat(stored(secrets(used, cancelled, late))).hasSize(3);

            serving.expireInvitations();
            assertThat(stored(secrets(late))).isEmpty();
            office.enrol(used);
            assertThat(stored(secrets(used))).isEmpty();
            office.succeed("revoke", "cancelled");
            assertThat(stored(secrets(cancelled))).isEmpty();
        }
    }

    @Test
    void secretsThatFillManyPagesLeaveNoCopies() throws IOException {
        office().init();
        try (Database database = home().open()) {
            Random random = new Random(1);
            List<Invitation> all = Stream.generate(() -> new Invitation(
                            random.nextLong(),
                            "relay",
                            "default",
                            Role.of("relay", List.of()),
                            Secret.random(Token.SECRET_LENGTH, new SecureRandom()),
                            false,
                            Invitation.State.OPEN,
                            0,
                            Instant.now().plusSeconds(3600)))
                    .limit(400)
                    .toList();
            database.atomically(() -> {
                all.forEach(database::put);
                all.subList(0, 150).forEach(invitation -> database.put(invitation.cancelled()));
                return true;
            });
            List<Secret> secrets = all.stream().map(Invitation::secret).toList();
            assertThat(stored(secrets.subList(0, 150))).isEmpty();
            assertThat(stored(secrets.subList(150, 400))).hasSize(250);
        }
    }

    @Test
    void firstReleasesDatabaseOpensWholeAndItsOpenInvitationGetsAWeek() throws IOException {
        unpackFirstRelease();
        List<Secret> spent = secrets(token("relay"), token("cancelled"));
        assertThat(stored(spent)).as("left behind by 0.1.0").isNotEmpty();
        Instant before = Instant.now().minusSeconds(1);

        try (Database _ = home().open()) {
            assertThat(stored(spent)).isEmpty();
        }
        AuthorityFixture office = office();
        assertThat(office.roll()).containsExactly("relay enrolled", "waiting invited");
        assertThat(expiry(token("waiting")).minus(Duration.ofDays(7))).isBetween(before, Instant.now());
        assertThat(office.refusal(token("relay"))).endsWith("was already used");
        assertThat(office.refusal(token("cancelled"))).endsWith("was cancelled");
        assertThat(office.enrol(token("waiting")).membership().name()).isEqualTo("waiting");
        office.succeed("audit", "--verify");
    }

    @Test
    void firstReleasesBackupIsMergedOrRestored() throws IOException {
        unpackFirstRelease();
        String backup = folder.resolve("backup.db").toString();
        assertThat(office().succeed("restore", backup)).contains("already has everything");

        AuthorityFixture rebuilt = new AuthorityFixture(folder.resolve("rebuilt"));
        assertThat(rebuilt.succeed("restore", backup)).contains("The open invitation for waiting is cancelled");
        assertThat(rebuilt.roll()).containsExactly("relay enrolled");
        rebuilt.enrol(rebuilt.invite("waiting", 2));
        rebuilt.succeed("audit", "--verify");
    }

    private AuthorityFixture office() {
        return new AuthorityFixture(folder.resolve("state"));
    }

    private AuthorityState home() {
        return AuthorityState.at(folder.resolve("state"));
    }

    private Instant expiry(Token token) {
        try (Database database = home().open()) {
            return database.invitation(token.invitation()).orElseThrow().expires();
        }
    }

    /** A token whose time is up, though the database still has it as open. */
    private Token expired(AuthorityFixture office, String name, int device) {
        Token token = office.invite(name, device);
        try (Database database = home().open()) {
            Invitation open = database.invitation(token.invitation()).orElseThrow();
            database.put(new Invitation(
                    open.id(),
                    name,
                    open.bus(),
                    open.role(),
                    open.secret(),
                    false,
                    open.state(),
                    0,
                    Instant.now().minusSeconds(1)));
        }
        return token;
    }

    private static List<Secret> secrets(Token... tokens) {
        return Stream.of(tokens).map(Token::secret).toList();
    }

    /** Those of these secrets whose bytes are in the database or its write-ahead log. */
    private List<Secret> stored(List<Secret> secrets) throws IOException {
        StringBuilder bytes = new StringBuilder();
        for (String file : List.of("authority.db", "authority.db-wal")) {
            bytes.append(Files.readString(folder.resolve("state").resolve(file), StandardCharsets.ISO_8859_1));
        }
        return secrets.stream()
                .filter(secret -> bytes.indexOf(new String(secret.reveal(), StandardCharsets.ISO_8859_1)) >= 0)
                .toList();
    }

    /** Release 0.1.0 invited three CEPs, enrolled one, cancelled one, wrote a backup, and was killed while it served. */
    private void unpackFirstRelease() throws IOException {
        home().folder().create();
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("written-by-0.1.0.zip"))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                Files.write(Files.createFile(file, StateDirectory.ownerOnly()), zip.readAllBytes());
            }
        }
    }

    private Token token(String name) throws IOException {
        return Token.parse(Files.readString(folder.resolve(name + ".token")));
    }
}
