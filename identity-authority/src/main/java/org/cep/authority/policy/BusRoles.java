package org.cep.authority.policy;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.cep.authority.store.Invitation;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/** The CEPs of one bus, as they are or as they would be, and what their stages do to a stream. */
final class BusRoles {
    private final Directory directory;
    private final SortedMap<String, Role> roles = new TreeMap<>();
    private final Map<String, String> cepByIed = new HashMap<>();

    /** @param invited taken as enrolled, each in the place of any CEP of its name */
    BusRoles(Directory directory, List<Invitation> invited) {
        this.directory = directory;
        directory.bindings().forEach(binding -> roles.put(binding.name(), binding.role()));
        invited.stream()
                .filter(open -> open.bus().equals(directory.bus()))
                .forEach(open -> roles.put(open.name(), open.role()));
        roles.forEach((name, role) -> role.ieds().forEach(ied -> cepByIed.put(ied, name)));
    }

    String bus() {
        return directory.bus();
    }

    List<StreamPolicy> streams() {
        return directory.streams();
    }

    SortedMap<String, Role> roles() {
        return roles;
    }

    boolean hasCep(String ied) {
        return cepByIed.containsKey(ied);
    }

    List<String> cepsAt(Stage stage) {
        return roles.entrySet().stream()
                .filter(cep -> cep.getValue().stage() == stage)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Why a subscriber would not get a stream's frames, if it would not. */
    Optional<String> obstacle(StreamPolicy stream, String subscriber) {
        String publisher = stream.publisher();
        Stage sending = stage(stream, publisher);
        Stage receiving = stage(stream, subscriber);
        if (receiving == null) {
            return sending == Stage.ENFORCE && !staysReadable(stream)
                    ? Optional.of("it has no CEP, and the publisher's CEP enforces, which wraps frames "
                            + (stream.algorithm().isEmpty() && !stream.pairwise()
                                    ? "if its algorithm encrypts or signs"
                                    : "under this policy"))
                    : Optional.empty();
        }
        if (sending == null && receiving != Stage.MONITOR && directory.isRevokedIed(publisher)) {
            return Optional.of("the CEP of " + publisher + " is revoked");
        }
        boolean sameCep = Objects.equals(cepByIed.get(publisher), cepByIed.get(subscriber));
        if (receiving == Stage.ENFORCE && !sameCep && (sending == null || sending == Stage.MONITOR)) {
            return Optional.of("its CEP enforces, and " + publisher
                    + (sending == null ? " has no CEP" : " is in monitor and does not seal"));
        }
        return Optional.empty();
    }

    private @Nullable Stage stage(StreamPolicy stream, String ied) {
        String cep = cepByIed.get(ied);
        return cep == null ? null : requireNonNull(roles.get(cep)).stage().earlier(stream.stage());
    }

    private static boolean staysReadable(StreamPolicy stream) {
        return !stream.pairwise()
                && !stream.algorithm().isEmpty()
                && Algorithms.standard()
                        .frame(stream.algorithm())
                        .filter(algorithm -> !algorithm.encrypts() && algorithm.signature() == null)
                        .isPresent();
    }
}
