package org.cep.appliance.run;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.cep.core.bypass.Side;
import org.cep.core.control.Misplacement;
import org.cep.core.control.TrafficReport;
import org.cep.core.datapath.Bridge;
import org.cep.core.directory.Binding;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.NameTable;

/** Tells whether this CEP is between the bus and the devices that are bound to it. Not for two threads at once. */
final class PlacementWatch {
    private List<MacAddress> devices = List.of();
    private long sealedAtBinding;

    Optional<Misplacement> observe(Bridge bridge, long nowNanos) {
        NameTable names = bridge.snapshots().table().names();
        Binding own = names.directory().byCepId(names.cepId()).orElse(null);
        if (own == null) {
            return Optional.empty();
        }
        long sealed = bridge.outbound().counts().count(Passed.SEALED);
        if (!own.devices().equals(devices)) {
            sealedAtBinding = devices.isEmpty() ? 0 : sealed;
            devices = own.devices();
        }
        TrafficReport report = bridge.recentTraffic(nowNanos).report(nowNanos);
        // Sealed traffic other than streams leaves no address behind, but only a bound device's is sealed.
        if (sealed > sealedAtBinding && Collections.disjoint(devices, report.sources(Side.DEVICE))) {
            return Optional.empty();
        }
        return Misplacement.of(own, names.directory(), report);
    }
}
