package org.cep.core.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.junit.jupiter.api.Test;

class TokenTest {
    private final Token token = new Token(
            List.of(Endpoint.parse("192.0.2.1:61850"), Endpoint.parse("[2001:db8::1]:61850")),
            Bytes.of(new byte[Hashes.LENGTH]),
            7,
            Secret.copyOf(Hashes.sha256(new byte[0])));
    private final String line = token.reveal();

    @Test
    void survivesBeingCopiedThroughMail() {
        String copied = "\uFEFF " + line.substring(0, 72) + "\r\n\u00a0" + line.substring(72) + "\n";

        assertThat(Token.parse(copied).reveal()).isEqualTo(line);
        assertThat(Token.parse(copied).endpoints()).isEqualTo(token.endpoints());
    }

    @Test
    void anyCutOrTypingErrorIsCaughtWithoutRepeatingTheToken() {
        // The last character has bits to spare.
        for (int at = 5; at < line.length() - 1; at++) {
            String mistyped = line.substring(0, at) + (line.charAt(at) == 'A' ? 'B' : 'A') + line.substring(at + 1);
            for (String text : List.of(mistyped, line.substring(0, at))) {
                assertThatThrownBy(() -> Token.parse(text))
                        .hasMessage("the token is cut short or mistyped; copy the whole line again");
            }
        }
    }

    @Test
    void doesNotPrintItsSecret() {
        assertThat(token.toString())
                .contains("(secret)")
                .doesNotContain(HexFormat.of().formatHex(token.secret().reveal()));
    }
}
