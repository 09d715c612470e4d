package org.cep.authority.snmp;

import java.util.function.Consumer;
import org.cep.authority.station.StationService;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.SnmpSettings;
import org.cep.authority.store.SnmpUsers;
import org.cep.host.log.Event;

/** The agent of a serving authority, with a database connection of its own. */
public final class SnmpService implements AutoCloseable {
    private final Database database;
    private final SnmpAgent agent;

    /** Call it before the station starts, so that no change of an alarm goes without its trap. */
    public SnmpService(
            SnmpSettings settings,
            AuthorityState home,
            StationService station,
            Consumer<Event> events,
            Consumer<String> log) {
        SnmpKeys keys = new SnmpKeys(home.firstIdentity());
        database = home.open();
        agent = new SnmpAgent(settings, new SnmpUsers(database), keys, station::snapshot, events, log);
        station.listen(agent::tell);
    }

    @Override
    public void close() {
        agent.close();
        database.close();
    }
}
