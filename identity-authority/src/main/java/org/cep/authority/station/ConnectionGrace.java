package org.cep.authority.station;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmKinds;
import org.cep.authority.server.SessionState;
import org.cep.core.control.Timing;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;

/** Which CEPs have not had their time to connect: after the authority starts or was frozen, and after they enrol. */
final class ConnectionGrace {
    private final Map<Long, Long> sinceNanos = new HashMap<>();
    private long lookedNanos;
    private long resumedNanos;

    ConnectionGrace(long nowNanos) {
        lookedNanos = nowNanos;
        resumedNanos = nowNanos - CepHealth.STALE_NANOS;
    }

    /** Must be called more often than a CEP gives up on a silent authority, or it takes the authority to have been frozen. */
    Set<Long> awaited(StationSnapshot snapshot, Alarms alarms) {
        long now = snapshot.nowNanos();
        if (now - lookedNanos > Timing.SILENCE_NANOS - Timing.BEAT_NANOS) {
            resumedNanos = now;
        }
        lookedNanos += Math.max(0, now - lookedNanos);
        Set<Long> connected =
                snapshot.presences().stream().map(SessionState::cepId).collect(Collectors.toSet());
        Set<Long> awaited = new HashSet<>();
        for (Directory directory : snapshot.directories()) {
            for (Binding cep : directory.bindings()) {
                boolean fresh = !connected.contains(cep.cepId())
                        && now - sinceNanos.computeIfAbsent(cep.cepId(), _ -> now) < CepHealth.STALE_NANOS;
                if ((fresh || now - resumedNanos < CepHealth.STALE_NANOS)
                        && alarms.standing(new AlarmKey(directory.bus(), cep.name(), AlarmKinds.NOT_REPORTING, ""))
                                .isEmpty()) {
                    awaited.add(cep.cepId());
                }
            }
        }
        return awaited;
    }
}
