package org.cep.authority.station;

import java.util.List;
import org.cep.authority.server.SessionState;
import org.cep.core.directory.Directory;

/** All that is taken on the control thread: references to immutable values. The work on them is done elsewhere. */
public record StationSnapshot(List<Directory> directories, List<SessionState> presences, long nowNanos) {
    /** By name. */
    public List<Bus> buses() {
        return Bus.of(this);
    }
}
