package org.cep.authority.station;

import java.util.List;
import java.util.Set;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.server.SessionState;
import org.cep.core.directory.Directory;

/**
 * The station at one moment: references to immutable values. The work on them is done by whoever asks for the buses.
 *
 * @param awaited the ids of the CEPs that have not had their time to connect yet
 * @param alarms those that stand, the oldest first
 */
public record StationSnapshot(
        List<Directory> directories,
        List<SessionState> presences,
        long nowNanos,
        Set<Long> awaited,
        List<AlarmRecord> alarms) {
    /** All that is taken on the control thread. {@link StationModel} adds the rest. */
    public StationSnapshot(List<Directory> directories, List<SessionState> presences, long nowNanos) {
        this(directories, presences, nowNanos, Set.of(), List.of());
    }

    /** By name. */
    public List<Bus> buses() {
        return Bus.of(this);
    }
}
