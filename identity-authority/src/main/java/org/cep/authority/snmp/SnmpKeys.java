package org.cep.authority.snmp;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.cep.authority.store.SnmpUsers;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Spelling;
import org.snmp4j.security.AuthHMAC192SHA256;
import org.snmp4j.security.AuthHMAC256SHA384;
import org.snmp4j.security.AuthHMAC384SHA512;
import org.snmp4j.security.AuthSHA;
import org.snmp4j.security.AuthenticationProtocol;
import org.snmp4j.security.PrivAES128;
import org.snmp4j.security.PrivAES256;
import org.snmp4j.security.PrivacyProtocol;
import org.snmp4j.security.SecurityProtocols;
import org.snmp4j.security.UsmUser;
import org.snmp4j.smi.OctetString;

/** The engine id, and the keys that the user-based security model (RFC 3414) makes of passphrases. */
public final class SnmpKeys {
    /** RFC 3411, with the enterprise number 32473 and "octets that the administrator assigns". */
    private static final String ENGINE_PREFIX = "80007ed905";

    private static final int ENGINE_DIGITS = 24;
    private static final Map<String, AuthenticationProtocol> AUTH = new TreeMap<>(Map.of(
            "SHA",
            new AuthSHA(),
            "SHA-256",
            new AuthHMAC192SHA256(),
            "SHA-384",
            new AuthHMAC256SHA384(),
            "SHA-512",
            new AuthHMAC384SHA512()));
    private static final Map<String, PrivacyProtocol> PRIVACY =
            new TreeMap<>(Map.of("AES", new PrivAES128(), "AES-256", new PrivAES256()));

    private final String engineId;

    /** From the authority's first key, so that the id outlasts restores and rotations. */
    public SnmpKeys(Identity first) {
        engineId = ENGINE_PREFIX + first.fingerprint().toString().substring(0, ENGINE_DIGITS);
    }

    /** In hexadecimal. */
    public String engineId() {
        return engineId;
    }

    public static String auth(String typed) {
        return named(typed.replaceFirst("(?i)^sha-?1$", "SHA"), AUTH.keySet(), "authentication");
    }

    public static String privacy(String typed) {
        return named(typed.replaceFirst("(?i)^aes-?128$", "AES"), PRIVACY.keySet(), "privacy");
    }

    public SnmpUsers.User user(String name, String auth, String authPhrase, String privacy, String privacyPhrase) {
        AuthenticationProtocol hash = requireNonNull(AUTH.get(auth));
        byte[] engine = engine().getValue();
        return new SnmpUsers.User(
                name,
                auth,
                Secret.copyOf(hash.passwordToKey(new OctetString(authPhrase), engine)),
                privacy,
                Secret.copyOf(SecurityProtocols.passwordToKey(
                        PRIVACY.get(privacy), hash, new OctetString(privacyPhrase), engine)));
    }

    OctetString engine() {
        return new OctetString(HexFormat.of().parseHex(engineId));
    }

    UsmUser usmUser(SnmpUsers.User user) {
        return new UsmUser(
                new OctetString(user.name()),
                requireNonNull(AUTH.get(user.auth())).getID(),
                new OctetString(user.authKey().reveal()),
                requireNonNull(PRIVACY.get(user.privacy())).getID(),
                new OctetString(user.privacyKey().reveal()),
                engine());
    }

    static SecurityProtocols protocols() {
        SecurityProtocols protocols = new SecurityProtocols(SecurityProtocols.SecurityProtocolSet.none);
        AUTH.values().forEach(protocols::addAuthenticationProtocol);
        PRIVACY.values().forEach(protocols::addPrivacyProtocol);
        return protocols;
    }

    private static String named(String typed, Set<String> names, String what) {
        return names.stream()
                .filter(name -> Spelling.same(name, typed))
                .findFirst()
                .orElseThrow(() -> new Problem(Text.quote(typed) + " is not offered for " + what + "; choose from "
                        + String.join(", ", names)));
    }
}
