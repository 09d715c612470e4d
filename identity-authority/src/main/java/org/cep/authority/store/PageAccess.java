package org.cep.authority.store;

import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Problem;
import org.cep.host.file.StateDirectory;

/** Where the page is served, and the token that opens it. Whoever can read the state directory may have both. */
public record PageAccess(StateDirectory folder) {
    private static final String TOKEN = "page.token";
    private static final String ADDRESS = "page.address";
    private static final int TOKEN_BYTES = 32;
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{" + 2 * TOKEN_BYTES + "}");

    /** Reads the file each time, so that a new token shuts out the old one at once. */
    public boolean admits(String offered) {
        return stored().filter(token -> Hashes.equal(bytes(token), bytes(offered)))
                .isPresent();
    }

    /** The page's address with the token, which is made on first use. A browser sends nothing after # to a server. */
    public String link(String address) {
        return address + "#token=" + stored().orElseGet(this::renew);
    }

    /** Returns the new token. */
    public String renew() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        folder.write(TOKEN, bytes(token + "\n"));
        return token;
    }

    /** Only {@code serve} knows it, since it takes a free port if the usual one is taken. */
    public void announce(String address) {
        folder.write(ADDRESS, bytes(address + "\n"));
    }

    public void withdraw() {
        folder.delete(ADDRESS);
    }

    public String address() {
        return read(ADDRESS).orElseThrow(() -> new Problem("the page is not being served; start cep-authority serve"));
    }

    /** A damaged file counts as none: an empty one must not let in an empty token. */
    private Optional<String> stored() {
        return read(TOKEN).filter(FORM.asMatchPredicate());
    }

    private Optional<String> read(String name) {
        return folder.has(name)
                ? Optional.of(folder.read(name, text -> new String(text, StandardCharsets.UTF_8).strip()))
                : Optional.empty();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
