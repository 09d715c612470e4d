package org.cep.authority.snmp;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.snmp4j.PDU;
import org.snmp4j.agent.DefaultMOScope;
import org.snmp4j.agent.MOScope;
import org.snmp4j.agent.mo.GenericManagedObject;
import org.snmp4j.agent.request.SubRequest;
import org.snmp4j.smi.Null;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.Variable;
import org.snmp4j.smi.VariableBinding;

/** Serves a subtree from a sorted map. */
final class ReadOnlyObjects implements GenericManagedObject {
    private final MOScope scope;
    private final Supplier<NavigableMap<OID, Variable>> objects;

    ReadOnlyObjects(OID root, Supplier<NavigableMap<OID, Variable>> objects) {
        scope = new DefaultMOScope(root, true, root.nextPeer(), false);
        this.objects = objects;
    }

    @Override
    public MOScope getScope() {
        return scope;
    }

    /** The server asks this of a GET too, and would call a missing row an object that does not exist. */
    @Override
    public @Nullable OID find(MOScope range) {
        return range.getLowerBound().equals(range.getUpperBound())
                ? range.getLowerBound()
                : first(range).map(Map.Entry::getKey).orElse(null);
    }

    @Override
    public void get(SubRequest<?> request) {
        VariableBinding binding = request.getVariableBinding();
        binding.setVariable(objects.get().getOrDefault(binding.getOid(), Null.noSuchInstance));
        request.completed();
    }

    @Override
    @SuppressWarnings("deprecation") // still abstract, and its successor adds only a filter for views
    public boolean next(SubRequest<?> request) {
        Optional<Map.Entry<OID, Variable>> next = first(request.getScope());
        next.ifPresent(object -> {
            request.getVariableBinding().setOid(object.getKey());
            request.getVariableBinding().setVariable(object.getValue());
            request.completed();
        });
        return next.isPresent();
    }

    @Override
    public void prepare(SubRequest<?> request) {
        request.setErrorStatus(PDU.notWritable);
    }

    @Override
    public void commit(SubRequest<?> request) {
        request.setErrorStatus(PDU.commitFailed);
    }

    @Override
    public void undo(SubRequest<?> request) {
        request.completed();
    }

    @Override
    public void cleanup(SubRequest<?> request) {
        request.completed();
    }

    private Optional<Map.Entry<OID, Variable>> first(MOScope range) {
        return Optional.ofNullable(objects.get()
                        .tailMap(range.getLowerBound(), range.isLowerIncluded())
                        .firstEntry())
                .filter(object -> range.covers(object.getKey()));
    }
}
