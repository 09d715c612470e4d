package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.cep.core.control.Enrolment.Accepted;
import org.cep.core.control.Enrolment.Failed;
import org.cep.core.control.Token;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InvitationsTest {
    private AuthorityFixture office;

    @BeforeEach
    void init(@TempDir Path folder) {
        office = new AuthorityFixture(folder).init();
    }

    @Test
    void cepGoesFromInvitedToEnrolledToRevoked() {
        String printed = office.succeed("invite", "relay", "--device", "02-00-00-00-00-0A");
        assertThat(printed).matches("cep1-\\S+\n");
        assertThat(office.roll()).containsExactly("relay invited");

        Accepted accepted = office.enrol(Token.parse(printed));
        assertThat(accepted.directory().directory().resolve("02:00:00:00:00:0a").map(Binding::cepId))
                .contains(accepted.membership().cepId());
        assertThat(office.succeed("list", "0200.0000.000a"))
                .isEqualTo(office.succeed("list", "RELAY"))
                .contains("enrolled");
        assertThat(office.succeed("list", "--json")).contains("\"version\" : 1", "\"identity\" : \"ML-DSA-44\"");

        assertThat(office.succeed("revoke", "relay")).startsWith("Revoked relay");
        assertThat(office.roll()).containsExactly("relay revoked");
        assertThat(office.refusal("revoke", "relay")).contains("already revoked");
        assertThat(office.refusal("revoke", "nobody")).contains("no CEP or invitation is named 'nobody'");
    }

    @Test
    void tokenWorksOnceButItsCepMayAskAgain() {
        Token token = office.invite("relay", 1);
        Signer key = office.key();
        Accepted first = (Accepted) office.attempt(token, key, 100);
        Accepted again = (Accepted) office.attempt(token, key, 100);

        assertThat(again.directory().digest()).isEqualTo(first.directory().digest());
        assertThat(office.refusal(token)).isEqualTo("refused: the invitation for relay was already used");
        office.succeed("revoke", "relay");
        assertThat(office.attempt(token, key, 100)).isInstanceOf(Failed.class);
    }

    @Test
    void wrongTokenIsRefusedWithTheReasonAndLeavesTheRightOneGood() {
        Token token = office.invite("relay", 1);
        Bytes zeros = Bytes.of(new byte[Token.SECRET_LENGTH]);

        assertThat(office.refusal(new Token(
                        token.endpoints(), token.authority(), token.invitation(), Secret.copyOf(zeros.array()))))
                .contains("the token is wrong");
        assertThat(office.refusal(new Token(token.endpoints(), zeros, token.invitation(), token.secret())))
                .contains("the token is wrong");
        assertThat(office.refusal(
                        new Token(token.endpoints(), token.authority(), token.invitation() ^ 1, token.secret())))
                .contains("no such invitation");
        assertThat(office.succeed("audit").lines())
                .filteredOn(line -> line.contains("refused an enrolment"))
                .hasSize(3);
        assertThat(office.enrol(token).membership().name()).isEqualTo("relay");
    }

    @Test
    void cancelledOrReissuedTokenIsRefused() {
        Token cancelled = office.invite("relay", 1);
        office.succeed("revoke", "relay");
        Token superseded = office.invite("relay", 1);
        Token latest = Token.parse(office.succeed("invite", "relay", "--replace"));

        assertThat(office.refusal(cancelled)).endsWith("was cancelled");
        assertThat(office.refusal(superseded)).endsWith("was cancelled");
        office.enrol(latest);
    }

    @Test
    void conflictingOrImpossibleInvitationIsRefusedWithTheReason() {
        office.enrol(office.invite("relay", 1));
        office.invite("unit", 2);

        assertThat(office.refusal("invite", "Relay", "--device", "02:00:00:00:00:03"))
                .contains("relay is already enrolled");
        assertThat(office.refusal("invite", "unit", "--device", "02:00:00:00:00:03"))
                .contains("unit is already invited");
        assertThat(office.refusal("invite", "new", "--device", "02:00:00:00:00:01"))
                .contains("already belongs to relay");
        assertThat(office.refusal("invite", "new", "--device", "02:00:00:00:00:02"))
                .contains("already belongs to unit");
        assertThat(office.refusal("invite", "new", "--device", "01:0c:cd:01:00:01"))
                .contains("is a multicast address");
        assertThat(office.refusal("invite", "new")).contains("--device");
        assertThat(office.refusal("invite", "x'; DROP TABLE bus;\n", "--device", "02:00:00:00:00:03"))
                .contains("is not a usable");
        assertThat(office.refusal("invite", "relay", "--replace", "--bus", "lan-b"))
                .contains("is on bus default");
        assertThat(office.run("invite", "new", "--device", "02:00"))
                .matches(ran -> ran.status() == 2 && ran.err().contains("is not a MAC address"));
        assertThat(office.roll()).containsExactly("relay enrolled", "unit invited");
    }

    @Test
    void addressIsBoundOnceOnEachBus() {
        office.enrol(office.invite("relay-a", 1));
        Accepted other = office.enrol(
                Token.parse(office.succeed("invite", "relay-b", "--device", "02:00:00:00:00:01", "--bus", "lan-b")));

        assertThat(other.membership().bus()).isEqualTo("lan-b");
        assertThat(other.directory().directory().bindings())
                .extracting(Binding::name)
                .containsExactly("relay-b");
    }

    @Test
    void secondCepNeedsItsOwnKeyAndControlAddress() {
        Signer key = office.key();
        office.attempt(office.invite("relay", 1), key, 100);
        Token token = office.invite("unit", 2);

        assertThat(((Failed) office.attempt(token, office.key(), 100)).reason()).contains("is the address of relay");
        assertThat(((Failed) office.attempt(token, key, 101)).reason()).contains("bound twice");
        office.enrol(token);
    }

    @Test
    void spareTakesOverWithOneInvitationAndOnlyOnceItEnrols() {
        Accepted failed = office.enrol(office.invite("relay", 1));
        Token token = Token.parse(office.succeed("invite", "relay", "--replace"));
        assertThat(office.directory().digest()).isEqualTo(failed.directory().digest());

        Accepted spare = (Accepted) office.attempt(token, office.key(), 1);
        Directory directory = spare.directory().directory();
        assertThat(directory.isRevoked(failed.membership().cepId())).isTrue();
        assertThat(directory.resolve("02:00:00:00:00:01").map(Binding::cepId))
                .contains(spare.membership().cepId());
        assertThat(directory.follows(failed.directory().directory())).isTrue();
    }
}
