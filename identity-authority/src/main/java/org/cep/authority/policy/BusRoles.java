package org.cep.authority.policy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.cep.authority.store.Invitation;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.plan.Mode;
import org.cep.core.plan.StageRules;

/** The CEPs of one bus, as they are or as they would be, and what their stages do to a stream. */
final class BusRoles {
    private final Directory directory;
    private final NavigableMap<String, Role> roles = new TreeMap<>();
    private final Map<String, String> cepByIed = new HashMap<>();
    private final Map<StreamPolicy, StageRules> rules = new HashMap<>();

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

    NavigableMap<String, Role> roles() {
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
        StageRules stages = rules.computeIfAbsent(stream, _ -> StageRules.of(stream, this::stage, this::isRevoked));
        Stage receiving = stage(subscriber).orElse(null);
        if (receiving == null) {
            return stages.mode() == Mode.SEALED && !staysReadable(stream)
                    ? Optional.of("it has no CEP, and the publisher's CEP enforces, which wraps frames "
                            + (stream.algorithm().isEmpty()
                                    ? "if its algorithm encrypts or signs"
                                    : "under this policy"))
                    : Optional.empty();
        }
        if (stages.mode() != Mode.PLAIN
                || stages.admitsPlain(receiving)
                || Objects.equals(cepByIed.get(publisher), cepByIed.get(subscriber))) {
            return Optional.empty();
        }
        return Optional.of(
                stages.revoked()
                        ? "the CEP of " + publisher + " is revoked"
                        : "its CEP enforces, and " + publisher
                                + (hasCep(publisher) ? " is in monitor and does not seal" : " has no CEP"));
    }

    private Optional<Stage> stage(String ied) {
        return Optional.ofNullable(cepByIed.get(ied)).map(roles::get).map(Role::stage);
    }

    private boolean isRevoked(String ied) {
        return !hasCep(ied) && directory.isRevokedIed(ied);
    }

    private static boolean staysReadable(StreamPolicy stream) {
        return Algorithms.standard()
                .frame(stream.algorithm())
                .filter(FrameAlgorithm::leavesReadable)
                .isPresent();
    }
}
