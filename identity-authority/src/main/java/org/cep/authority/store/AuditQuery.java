package org.cep.authority.store;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What to look for in the audit log. An entry must meet every part that is not empty.
 *
 * @param text anywhere in the entry, whatever its case in ASCII
 * @param cep a whole name, so that relay-1 does not find relay-10
 * @param action one of {@link AuditLog#actions}
 * @param from the first day, in UTC; {@code to} is the last
 * @param before only entries with a lower number
 */
public record AuditQuery(
        String text, String cep, String action, Optional<LocalDate> from, Optional<LocalDate> to, long before) {
    /** These all have the kind {@code directory}, and are told apart by what their details say. */
    static final Map<String, List<String>> DIRECTORY_ACTIONS = Map.of(
            "enrolment",
            List.of("\n+ CEP "),
            "revocation",
            List.of("\n+ the revocation of "),
            "stage",
            List.of(" stage monitor -> ", " stage permissive -> ", " stage enforce -> "),
            "policy",
            List.of("\n+ stream ", "\n- stream ", "\n~ stream "),
            "rules",
            List.of(" the central rules: "),
            "algorithms",
            List.of(" the list of algorithms: "));

    public static AuditQuery of(String text) {
        return new AuditQuery(text, "", "", Optional.empty(), Optional.empty(), Long.MAX_VALUE);
    }
}
