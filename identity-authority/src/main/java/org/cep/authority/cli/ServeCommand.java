package org.cep.authority.cli;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.stream.Collectors;
import org.cep.authority.server.Authority;
import org.cep.authority.snmp.SnmpService;
import org.cep.authority.station.StationService;
import org.cep.authority.store.AuthorityKeys;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.Settings;
import org.cep.authority.web.MonitoringServices;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.Endpoint;
import org.cep.host.cli.Lifetime;
import org.cep.host.cli.Signals;
import org.cep.host.cli.Supervisor;
import org.cep.host.linux.PrivateMemory;
import org.cep.host.log.Events;
import org.cep.host.log.Log;
import org.cep.host.net.ControlNetwork;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        description = "Enrol invited CEPs, push directories to them and serve the page, until stopped.")
final class ServeCommand extends StateCommand {
    @Override
    public Integer call() throws IOException {
        AuthorityState home = home();
        Settings settings = home.settings();
        Log log = new Log(System.err);
        Lifetime lifetime = new Lifetime(log);
        if (!PrivateMemory.protect()) {
            log.accept(PrivateMemory.UNLOCKED + "; " + PrivateMemory.FIX);
        }
        Signals.on("HUP", () -> log.accept("SIGHUP is ignored; changes to authority.yaml need a restart"));
        try (var _ = home.lock();
                Database database = home.open();
                Events events = new Events(
                        settings.events(),
                        "cep-authority",
                        settings.listen().getFirst().toString(),
                        log);
                ControlNetwork network = new ControlNetwork(lifetime::controlFault);
                DatabaseThread databaseThread = new DatabaseThread()) {
            Authority authority = new Authority(
                    database,
                    new AuthorityKeys(home, database)::current,
                    Algorithms.standard(),
                    new SecureRandom(),
                    log,
                    new Authority.Threads(databaseThread, network));
            settings.listen().forEach(endpoint -> network.listen(endpoint, authority));
            network.every(Authority.POLL_NANOS, authority::poll);
            network.every(Authority.TIDY_NANOS, authority::tidy);
            AuthoritySocket.serve(home, authority, network, log);
            try (Database historyDatabase = home.open();
                    StationService station = new StationService(
                            authority, network, historyDatabase.history(), log, lifetime::controlFault);
                    MonitoringServices monitoring =
                            new MonitoringServices(home, station::snapshot, log, lifetime::controlFault);
                    var _ = settings.snmp()
                            .map(snmp -> new SnmpService(snmp, home, station, events, log))
                            .orElse(null)) {
                monitoring.start(settings, events);
                station.start();
                Supervisor.attend(() -> true, () -> network.call(() -> true), log);
                log.accept("serving on "
                        + settings.listen().stream().map(Endpoint::toString).collect(Collectors.joining(", ")));
                return lifetime.await();
            }
        }
    }
}
