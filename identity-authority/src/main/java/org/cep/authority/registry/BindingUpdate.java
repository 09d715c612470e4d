package org.cep.authority.registry;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;

/** What a CEP says of itself, with the binding under which it said so. */
public record BindingUpdate(Binding asker, Identity identity, Abilities abilities) {
    public boolean rotates() {
        return !identity.equals(asker.identity());
    }

    /** The change that these ask for together. One whose key has been replaced meanwhile is not heard. */
    static Proposal proposal(Directory directory, List<BindingUpdate> restatements) {
        Map<Long, Binding> changed = new HashMap<>();
        for (BindingUpdate said : restatements) {
            directory
                    .byCepId(said.asker.cepId())
                    .map(stored -> changed.getOrDefault(stored.cepId(), stored))
                    .filter(old -> old.identity().equals(said.asker.identity()))
                    .map(old -> said.rotates() ? old.withIdentity(said.identity, old.generation() + 1) : old)
                    .ifPresent(binding -> changed.put(binding.cepId(), binding.withAbilities(said.abilities)));
        }
        return Proposal.of(directory).withBindings(changed.values());
    }
}
