package org.cep.authority.snmp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.SnmpSettings;
import org.cep.authority.store.SnmpUsers;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.cli.Program;
import org.cep.host.log.Event;
import org.jspecify.annotations.Nullable;
import org.snmp4j.MessageDispatcherImpl;
import org.snmp4j.SNMP4JSettings;
import org.snmp4j.agent.CommandProcessor;
import org.snmp4j.agent.DefaultMOServer;
import org.snmp4j.agent.DuplicateRegistrationException;
import org.snmp4j.event.AuthenticationFailureEvent;
import org.snmp4j.event.AuthenticationFailureListener;
import org.snmp4j.mp.CounterSupport;
import org.snmp4j.mp.DefaultCounterListener;
import org.snmp4j.mp.MPv3;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.security.SecurityModels;
import org.snmp4j.security.SecurityProtocols;
import org.snmp4j.security.USM;
import org.snmp4j.security.UsmTimeEntry;
import org.snmp4j.security.UsmUser;
import org.snmp4j.smi.Address;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.Integer32;
import org.snmp4j.smi.IpAddress;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.TimeTicks;
import org.snmp4j.smi.UdpAddress;
import org.snmp4j.smi.Variable;
import org.snmp4j.transport.DefaultUdpTransportMapping;

/** Answers SNMPv3 requests on one UDP port, from which it also sends traps. It speaks no earlier version. */
final class SnmpAgent implements AutoCloseable {
    private static final OID SYSTEM = new OID("1.3.6.1.2.1.1");
    private static final OID ENGINE = new OID("1.3.6.1.6.3.10.2.1");

    /** Of sysServices: an application, end to end. */
    private static final int LAYERS = 72;

    /** A walk takes many requests, and should not work the station out for each. */
    private static final long FRESH_NANOS = 1_000_000_000;

    private static final long USERS_MILLIS = 500;

    private final SnmpSettings settings;
    private final SnmpUsers users;
    private final SnmpKeys keys;
    private final Supplier<StationSnapshot> station;
    private final Consumer<String> log;
    private final USM usm;
    private final DefaultUdpTransportMapping transport;
    private final Traps traps;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("snmp").daemon().factory());
    private final long startedNanos = System.nanoTime();
    private final String release = new Program().getVersion()[0];
    private @Nullable List<Long> usersState;
    private @Nullable NavigableMap<OID, Variable> objects;
    private long objectsNanos;

    /**
     * Throws a {@code Problem} if the address cannot be had.
     *
     * @param users of a connection that nobody else uses
     * @param station called on the agent's thread, and only for a user who has proved who it is
     */
    @SuppressWarnings("FutureReturnValueIgnored") // the task reports its own faults
    SnmpAgent(
            SnmpSettings settings,
            SnmpUsers users,
            SnmpKeys keys,
            Supplier<StationSnapshot> station,
            Consumer<Event> events,
            Consumer<String> log) {
        this.settings = settings;
        this.users = users;
        this.keys = keys;
        this.station = station;
        this.log = log;
        // Or a manager with a wrong user or passphrase gets no report, and can only say that it timed out.
        SNMP4JSettings.setReportSecurityLevelStrategy(SNMP4JSettings.ReportSecurityLevelStrategy.noAuthNoPrivIfNeeded);
        SecurityProtocols protocols = SnmpKeys.protocols();
        CounterSupport counters = new CounterSupport();
        usm = new USM(protocols, keys.engine(), users.nextBoot(), counters);
        // Or each engine id that a stranger makes up would be remembered. Then even our own must be entered.
        usm.setEngineDiscoveryEnabled(false);
        usm.getTimeTable().addEntry(new UsmTimeEntry(keys.engine(), usm.getEngineBoots(), 0));
        counters.addCounterListener(new DefaultCounterListener());
        MessageDispatcherImpl dispatcher = new MessageDispatcherImpl();
        dispatcher.addMessageProcessingModel(new MPv3(
                keys.engine().getValue(), null, protocols, new SecurityModels().addSecurityModel(usm), counters));
        dispatcher.addCommandResponder(processor());
        dispatcher.addAuthenticationFailureListener(new AuthenticationFailureListener() {
            @Override
            public <A extends Address> void authenticationFailure(AuthenticationFailureEvent<A> failure) {
                refusal(failure).ifPresent(events);
            }
        });
        followUsers();
        try {
            transport = new DefaultUdpTransportMapping(address(settings.listen()), false);
            dispatcher.addTransportMapping(transport);
            transport.addTransportListener(dispatcher);
            transport.listen();
        } catch (IOException e) {
            throw new Problem(
                    "snmp.listen: cannot listen on " + settings.listen() + ": " + Failures.describe(e)
                            + (settings.listen().port() < 1024 ? "; a port below 1024 needs CAP_NET_BIND_SERVICE" : ""),
                    e);
        }
        traps = new Traps(dispatcher, settings.receivers(), keys.engine(), this::uptime, log);
        thread.scheduleWithFixedDelay(this::followUsers, USERS_MILLIS, USERS_MILLIS, TimeUnit.MILLISECONDS);
        log.accept("SNMP is at " + settings.listen() + ", with the engine id 0x" + keys.engineId());
    }

    /** Sends a trap, without waiting. */
    void tell(AlarmChange change) {
        traps.offer(change);
    }

    @Override
    public void close() {
        thread.close();
        traps.close();
        try {
            transport.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static UdpAddress address(Endpoint endpoint) {
        return new UdpAddress(endpoint.address(), endpoint.port());
    }

    private CommandProcessor processor() {
        DefaultMOServer server = new DefaultMOServer();
        try {
            server.register(new ReadOnlyObjects(SYSTEM, this::system), null);
            server.register(new ReadOnlyObjects(CepMib.ROOT, this::station), null);
            server.register(new ReadOnlyObjects(ENGINE, this::engine), null);
        } catch (DuplicateRegistrationException e) {
            throw new IllegalStateException("the three subtrees lie apart", e);
        }
        server.addContext(new OctetString());
        CommandProcessor processor = new CommandProcessor(keys.engine());
        processor.addMOServer(server);
        processor.setVacm(new ReadAccess());
        return processor;
    }

    private NavigableMap<OID, Variable> system() {
        return scalars(
                SYSTEM,
                CepMib.text("CEP identity authority " + release),
                CepMib.ROOT,
                uptime(),
                CepMib.text(settings.contact()),
                CepMib.text(settings.name()),
                CepMib.text(settings.location()),
                new Integer32(LAYERS));
    }

    private NavigableMap<OID, Variable> engine() {
        return scalars(
                ENGINE,
                keys.engine(),
                new Integer32(usm.getEngineBoots()),
                new Integer32(usm.getEngineTime()),
                new Integer32(Math.min(transport.getMaxInboundMessageSize(), 65_507)));
    }

    private synchronized NavigableMap<OID, Variable> station() {
        // A manager that reads because of a trap must see what the trap told of.
        long number = traps.number();
        if (objects == null
                || System.nanoTime() - objectsNanos > FRESH_NANOS
                || !new Counter32(number).equals(objects.get(CepMib.TRAP_NUMBER))) {
            objects = CepMib.of(station.get(), number);
            objectsNanos = System.nanoTime();
        }
        return objects;
    }

    private TimeTicks uptime() {
        return new TimeTicks((System.nanoTime() - startedNanos) / 10_000_000 & 0xFFFF_FFFFL);
    }

    private static NavigableMap<OID, Variable> scalars(OID group, Variable... values) {
        NavigableMap<OID, Variable> objects = new TreeMap<>();
        for (int at = 0; at < values.length; at++) {
            objects.put(CepMib.oid(group, at + 1, 0), values[at]);
        }
        return objects;
    }

    private void followUsers() {
        try {
            List<Long> state = users.state();
            if (state.equals(usersState)) {
                return;
            }
            List<SnmpUsers.User> all = users.all();
            usm.setUsers(all.stream().map(keys::usmUser).toArray(UsmUser[]::new));
            usersState = state;
            if (all.isEmpty()) {
                log.accept("there is no SNMP user; make one with cep-authority snmp-user NAME");
            }
        } catch (Problem unreadable) {
            log.accept("the SNMP users stay as they were: " + unreadable.getMessage());
        }
    }

    /** The other failures are steps by which any manager finds the engine's id and time. */
    private static Optional<Event> refusal(AuthenticationFailureEvent<?> failure) {
        String why = switch (failure.getError()) {
            case SnmpConstants.SNMPv3_USM_UNKNOWN_SECURITY_NAME -> "an unknown user";
            case SnmpConstants.SNMPv3_USM_AUTHENTICATION_FAILURE -> "a wrong passphrase or protocol";
            default -> "";
        };
        String address = ((IpAddress) failure.getAddress()).getInetAddress().getHostAddress();
        return why.isEmpty()
                ? Optional.empty()
                : Optional.of(new Event(
                        Event.Severity.WARNING,
                        "snmp-refused",
                        "an SNMP request from " + address + " had " + why,
                        Map.of("address", address)));
    }
}
