package org.cep.host.file;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Yaml;

/** The authority's public key as a small YAML file, for those who check what it signed. */
public final class AuthorityKeyFile {
    private static final int VERSION = 1;
    private static final int LINE = 76;

    private AuthorityKeyFile() {}

    public static String encode(Identity authority) {
        return """
                # The public key of a CEP authority. Compare the fingerprint with one that you got another way.
                version: %s
                algorithm: %s
                fingerprint: '%s'
                public-key: |
                  %s
                """.formatted(
                        VERSION,
                        authority.algorithm(),
                        authority.fingerprint(),
                        Base64.getMimeEncoder(LINE, "\n  ".getBytes(StandardCharsets.US_ASCII))
                                .encodeToString(authority.publicKey().array()));
    }

    public static Identity read(Path file) {
        Mapping fields = Yaml.read(file).mapping("version", "algorithm", "fingerprint", "public-key");
        fields.require("version").integer(VERSION, VERSION);
        Identity authority = new Identity(
                fields.require("algorithm").text(), fields.require("public-key").as(AuthorityKeyFile::base64));
        Node fingerprint = fields.require("fingerprint");
        if (!fingerprint.text().equalsIgnoreCase(authority.fingerprint().toString())) {
            throw fingerprint.problem(
                    "this is not the fingerprint of the key below it; the file was damaged or altered");
        }
        return authority;
    }

    private static Bytes base64(String text) {
        try {
            return Bytes.of(Base64.getDecoder().decode(text.replaceAll("\\s", "")));
        } catch (IllegalArgumentException e) {
            throw new Problem("the public key is not Base64", e);
        }
    }
}
