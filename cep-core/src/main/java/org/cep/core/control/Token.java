package org.cep.core.control;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * An invitation as the operator carries it from the authority to a CEP.
 *
 * @param authority the fingerprint of the authority's key
 */
public record Token(List<Endpoint> endpoints, Bytes authority, long invitation, Secret secret) {
    public static final int MAX_ENDPOINTS = 16;
    public static final int SECRET_LENGTH = 32;

    private static final String PREFIX = "cep1-";
    private static final int MAX_LENGTH = 4096;
    private static final int CHECKSUM = 4;

    /** Reads a token, forgiving the blanks and line breaks that copying adds. No complaint repeats any of it. */
    public static Token parse(String text) {
        String compact = text.length() > MAX_LENGTH ? "" : text.replaceAll("[\\s\\p{Z}\\p{Cf}]", "");
        if (!compact.startsWith(PREFIX)) {
            throw new Problem(
                    "that is not a token: one starts with " + PREFIX + " and comes from cep-authority invite");
        }
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(compact.substring(PREFIX.length()));
        } catch (IllegalArgumentException e) {
            throw damaged();
        }
        byte[] fields = Arrays.copyOf(bytes, Math.max(0, bytes.length - CHECKSUM));
        if (!Arrays.equals(bytes, withChecksum(fields))) {
            throw damaged();
        }
        Token token = WireReader.whole(
                fields,
                "the token",
                in -> new Token(
                        in.list(MAX_ENDPOINTS, item -> Endpoint.parse(item.text())),
                        in.fixed(Hashes.LENGTH),
                        in.i64(),
                        Secret.copyOf(in.fixed(SECRET_LENGTH).array())));
        if (token.endpoints.isEmpty()) {
            throw damaged();
        }
        return token;
    }

    /** Cuts a message where a token starts, since the rest of a wrapped one may follow. */
    public static String redact(String message) {
        return message.replaceFirst(PREFIX + "[\\w-]{16}.*", "(a token)");
    }

    /** The one line that holds the secret. */
    public String reveal() {
        byte[] fields = new WireWriter()
                .list(endpoints, (item, endpoint) -> item.text(endpoint.toString()))
                .fixed(authority.array())
                .i64(invitation)
                .fixed(secret.reveal())
                .toArray();
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(withChecksum(fields));
    }

    private static byte[] withChecksum(byte[] fields) {
        return new WireWriter()
                .fixed(fields)
                .fixed(Hashes.sha256(fields), 0, CHECKSUM)
                .toArray();
    }

    private static Problem damaged() {
        return new Problem("the token is cut short or mistyped; copy the whole line again");
    }
}
