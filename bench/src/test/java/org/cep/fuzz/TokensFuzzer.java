package org.cep.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.cep.fuzz.Oracle.attempt;
import static org.cep.fuzz.Oracle.check;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.cep.core.control.Token;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;

/** Any text as a token or an address, and any bytes as a token's fields under a checksum that is right. */
public final class TokensFuzzer {
    private static final String PREFIX = "cep1-";
    private static final int CHECKSUM = 4;

    private TokensFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, UTF_8);
        read(text);
        byte[] checked = new WireWriter()
                .fixed(input)
                .fixed(Hashes.sha256(input), 0, CHECKSUM)
                .toArray();
        read(PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(checked));
        attempt(() -> Endpoint.parse(text))
                .ifPresent(endpoint ->
                        check(Endpoint.parse(endpoint.toString()).equals(endpoint), "an address reads back"));
        attempt(() -> MacAddress.parse(text))
                .ifPresent(address ->
                        check(MacAddress.parse(address.toString()).equals(address), "a MAC address reads back"));
    }

    static List<byte[]> seeds() {
        List<Endpoint> endpoints = List.of(Endpoint.parse("192.0.2.1:61850"), Endpoint.parse("[2001:db8::1]:1"));
        String token = new Token(
                        endpoints, Bytes.of(new byte[Hashes.LENGTH]), 7, Secret.copyOf(new byte[Token.SECRET_LENGTH]))
                .reveal();
        byte[] checked = Base64.getUrlDecoder().decode(token.substring(PREFIX.length()));
        return List.of(
                token.getBytes(UTF_8),
                Arrays.copyOf(checked, checked.length - CHECKSUM),
                endpoints.getLast().toString().getBytes(UTF_8),
                new MacAddress(0x010C_CD01_0001L).toString().getBytes(UTF_8));
    }

    private static void read(String text) {
        Token token;
        try {
            token = Token.parse(text);
        } catch (Problem problem) {
            Oracle.checkFitToPrint(problem);
            check(
                    text.length() < 100 || !problem.getMessage().contains(text.substring(20, 100)),
                    "a refusal does not repeat the token");
            return;
        }
        check(!token.endpoints().isEmpty(), "a token says where to go");
        String line = token.reveal();
        check(Token.parse(line).reveal().equals(line), "a token reads back");
        check(
                Token.parse(" " + line.substring(0, 40) + "\r\n" + line.substring(40))
                        .reveal()
                        .equals(line),
                "a wrapped token is the same token");
    }
}
