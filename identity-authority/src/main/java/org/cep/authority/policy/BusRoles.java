package org.cep.authority.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.cep.authority.store.Invitation;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.plan.Mode;
import org.cep.core.plan.StageRules;

/** The CEPs of one bus, as they are or as they would be, and what their stages do to a stream. */
final class BusRoles {
    private final Directory directory;
    private final NavigableMap<String, Role> roles = new TreeMap<>();
    private final Map<String, List<Role>> rolesByIed = new HashMap<>();
    private final Map<Map.Entry<StreamPolicy, Lan>, StageRules> rules = new HashMap<>();

    /** @param invited taken as enrolled, each in the place of any CEP of its name */
    BusRoles(Directory directory, List<Invitation> invited) {
        this.directory = directory;
        directory.bindings().forEach(binding -> roles.put(binding.name(), binding.role()));
        invited.stream()
                .filter(open -> open.bus().equals(directory.bus()))
                .forEach(open -> roles.put(open.name(), open.role()));
        roles.values()
                .forEach(role -> role.ieds()
                        .forEach(ied -> rolesByIed
                                .computeIfAbsent(ied, _ -> new ArrayList<>())
                                .add(role)));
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
        return rolesByIed.containsKey(ied);
    }

    List<String> cepsAt(Stage stage) {
        return roles.entrySet().stream()
                .filter(cep -> cep.getValue().stage() == stage)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Why a subscriber would not get a stream's frames, or not on both PRP LANs, if it would not. */
    Optional<String> obstacle(StreamPolicy stream, String subscriber) {
        if (Stream.of(stream.publisher(), subscriber)
                .flatMap(ied -> rolesOf(ied, Lan.BOTH))
                .allMatch(role -> role.lan() == Lan.BOTH)) {
            return obstacle(stream, subscriber, Lan.BOTH);
        }
        Optional<String> onA = obstacle(stream, subscriber, Lan.A);
        Optional<String> onB = obstacle(stream, subscriber, Lan.B);
        return onA.equals(onB) ? onA : onA.map(why -> "on LAN A, " + why).or(() -> onB.map(why -> "on LAN B, " + why));
    }

    private Optional<String> obstacle(StreamPolicy stream, String subscriber, Lan lan) {
        String publisher = stream.publisher();
        StageRules stages = rules.computeIfAbsent(
                Map.entry(stream, lan), _ -> StageRules.of(stream, ied -> stage(ied, lan), ied -> isRevoked(ied, lan)));
        Stage receiving = stage(subscriber, lan).orElse(null);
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
                || rolesOf(subscriber, lan).anyMatch(role -> role.ieds().contains(publisher))) {
            return Optional.empty();
        }
        return Optional.of(
                stages.revoked()
                        ? "the CEP of " + publisher + " is revoked"
                        : "its CEP enforces, and " + publisher
                                + (stage(publisher, lan).isPresent()
                                        ? " is in monitor and does not seal"
                                        : " has no CEP"));
    }

    private Stream<Role> rolesOf(String ied, Lan lan) {
        return rolesByIed.getOrDefault(ied, List.of()).stream()
                .filter(role -> role.lan().meets(lan));
    }

    private Optional<Stage> stage(String ied, Lan lan) {
        return rolesOf(ied, lan).findAny().map(Role::stage);
    }

    private boolean isRevoked(String ied, Lan lan) {
        return stage(ied, lan).isEmpty() && directory.isRevokedIed(ied, lan);
    }

    private static boolean staysReadable(StreamPolicy stream) {
        return Algorithms.standard()
                .frame(stream.algorithm())
                .filter(FrameAlgorithm::leavesReadable)
                .isPresent();
    }
}
