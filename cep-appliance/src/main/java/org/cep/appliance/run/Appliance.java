package org.cep.appliance.run;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.appliance.central.CentralFollower;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.doctor.ProcessRights;
import org.cep.appliance.evidence.EvidenceWriter;
import org.cep.appliance.kernel.Offload;
import org.cep.appliance.port.PortState;
import org.cep.appliance.rules.ActiveRules;
import org.cep.appliance.rules.AllowRequest;
import org.cep.appliance.state.CepState;
import org.cep.appliance.state.DirectoryWriter;
import org.cep.appliance.state.NftablesMigration;
import org.cep.appliance.status.AdminSocket;
import org.cep.appliance.status.PathText;
import org.cep.appliance.status.Reports;
import org.cep.appliance.status.Status;
import org.cep.appliance.status.StatusJson;
import org.cep.appliance.status.StatusText;
import org.cep.appliance.tuning.HeapSizer;
import org.cep.appliance.tuning.RealTime;
import org.cep.appliance.tuning.Scheduling;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Journal;
import org.cep.core.control.Membership;
import org.cep.core.crypto.Algorithms;
import org.cep.core.datapath.Snapshots;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.LocalCep;
import org.cep.core.wire.Text;
import org.cep.host.cli.Lifetime;
import org.cep.host.cli.Signals;
import org.cep.host.cli.Supervisor;
import org.cep.host.linux.KernelClock;
import org.cep.host.linux.PrivateMemory;
import org.cep.host.log.Event;
import org.cep.host.log.Events;
import org.cep.host.log.Log;
import org.cep.host.net.CommandSocket;
import org.cep.host.net.Reply;

/** A running CEP. Frames flow as soon as the ports are open; keys with peers and the warm-up follow side by side. */
public final class Appliance {
    /** Starts the request of {@code cep rotate-key}, and an algorithm may follow. */
    public static final String ROTATE_KEY = "rotate-key ";

    private static final int JOURNAL_MILLIS = 200;
    private static final int CHECK_MILLIS = 50;

    private final Membership membership;
    private final Log log;
    private final DirectoryWriter writer;
    private final EvidenceWriter evidence;
    private final ActiveRules rules;
    private final Offload offload;
    private final DataPlane data;
    private final ControlPlane control;
    private final KeyRotation rotation;
    private final CentralFollower central;
    private final Reloader reloader;
    private final WarmUpScheduler warmUp;
    private final Events events;
    private final MetricsPort metrics;
    private final boolean memoryLocked = PrivateMemory.protect();
    private volatile Directory directory;

    private Appliance(
            Path file, Config written, CepState.Stored stored, SecureRandom random, Log log, Lifetime lifetime) {
        this.log = log;
        membership = stored.membership();
        directory = stored.directory().directory();
        central = new CentralFollower(written, membership.name(), directory, HostCiphers.HOST);
        Config config = central.inForce().config();
        events = new Events(config.events(), "cep", membership.name(), log);
        metrics = new MetricsPort(config.metrics(), this::status, lifetime::controlFault);
        writer = new DirectoryWriter(CepState.at(config.state()));
        evidence = new EvidenceWriter(config.state());
        rules = new ActiveRules(log);
        rules.configure(config.rules());
        NftablesMigration.run(config.state());
        offload = Offload.start(config.state(), config.ports(), membership.cepId(), HostCiphers.TABLE, log);
        data = new DataPlane(config, offload, random, log);
        Snapshots snapshots = data.bridge().snapshots();
        rules.publishTo(snapshots, (all, endNanos) -> offload.setRules(all, endNanos, snapshots.rules()));
        LocalCep self = new LocalCep(
                membership, stored.signer(), config.listen(), HostCiphers.TABLE, random, random.nextLong());
        control = new ControlPlane(
                self,
                stored.directory(),
                config.protection(),
                data.bridge(),
                offload,
                this::adopt,
                evidence,
                lifetime::controlFault);
        rotation = new KeyRotation(CepState.at(config.state()), control, random, log);
        warmUp = new WarmUpScheduler(config, data.bridge().snapshots(), offload, log);
        reloader = new Reloader(file, config, this::reload, log);
    }

    /** Runs until a signal or a fatal fault, and returns the exit status. */
    public static int run(Path file) throws IOException {
        Log log = new Log(System.err);
        Lifetime lifetime = new Lifetime(log);
        CompletableFuture<Appliance> running = new CompletableFuture<>();
        Signals.on("HUP", () -> running.join().reloader.reload());
        Config config = ConfigFile.read(file);
        CepState state = CepState.at(config.state());
        SecureRandom random = new SecureRandom();
        try (var _ = state.lock()) {
            Appliance appliance = new Appliance(
                    file.toAbsolutePath(), config, state.load(Algorithms.standard(), random), random, log, lifetime);
            appliance.start(config, new Watchdog(lifetime::fail));
            running.complete(appliance);
            if (lifetime.awaitInterrupt()) {
                appliance.offload.unload("Ctrl-C ends it with the process");
            }
            return appliance.stop(lifetime.await());
        }
    }

    private void start(Config config, Watchdog watchdog) {
        CommandSocket admin = AdminSocket.open(config.state());
        data.start(watchdog);
        log.accept(
                membership.name() + " is forwarding between " + config.ports().device() + " and "
                        + config.ports().bus() + " with " + config.ports().capture());
        if (data.realTime() == RealTime.REFUSED) {
            log.accept(RealTime.REFUSAL + "; " + Scheduling.FIX);
        }
        if (!memoryLocked) {
            log.accept(PrivateMemory.UNLOCKED + "; " + PrivateMemory.FIX);
        }
        notice("started", "the CEP is forwarding", Map.of("bus", membership.bus()));
        Threads.every("warm-up", JOURNAL_MILLIS, warmUp::catchUp);
        Threads.every("exceptions", JOURNAL_MILLIS, () -> rules.expire(KernelClock.rawNanos()));
        Threads.every("revocation", CHECK_MILLIS, this::unloadIfRevoked);
        Supervisor.attend(warmUp::isWarm, watchdog::isContent, log);
        control.start(watchdog);
        Threads.every("central-rules", CHECK_MILLIS, this::followCentralRules);
        Threads.every("identity", JOURNAL_MILLIS, rotation::check);
        Threads.every("watchdog", Watchdog.CHECK_MILLIS, watchdog::check);
        Threads.start("admin", () -> admin.serve(this::answer));
        HeapSizer heapSizer = new HeapSizer(HeapSizer::raiseSoftLimit);
        StatusChangeLog changeLog = new StatusChangeLog(log, events);
        Reports reports = new Reports(new SecureRandom().nextLong(), KernelClock.rawNanos());
        Threads.every("journal", JOURNAL_MILLIS, () -> {
            if (changeLog.isDue(KernelClock.rawNanos())) {
                heapSizer.fit(
                        directory.bindings().size(),
                        data.bridge().snapshots().table().algorithms());
                control.listen();
                metrics.listen(KernelClock.rawNanos());
                List<Journal.Sample> samples = data.monitor().attackSamples();
                Status status = status();
                changeLog.observe(status, KernelClock.rawNanos());
                control.report(reports.next(
                        samples, status, data.bridge().snapshots().rules().list(), KernelClock.rawNanos()));
            }
        });
    }

    private int stop(int status) {
        Event.Severity severity = status == 0 ? Event.Severity.NOTICE : Event.Severity.ERROR;
        events.accept(new Event(
                severity,
                "stopped",
                offload.isOn()
                        ? "the process has stopped, and the kernel path goes on forwarding"
                        : "the CEP has stopped",
                Map.of("status", status)));
        events.close();
        return status;
    }

    private void notice(String type, String message, Map<String, ?> fields) {
        events.accept(new Event(Event.Severity.NOTICE, type, message, fields));
    }

    private void unloadIfRevoked() {
        if (directory.isRevoked(membership.cepId())) {
            offload.unload("this CEP was revoked");
        }
    }

    private void adopt(SignedDirectory signed) {
        directory = signed.directory();
        central.offer(directory);
        writer.accept(signed);
    }

    private void apply(Config config) {
        rules.configure(config.rules());
        control.reconfigure(config.protection());
        warmUp.expect(config);
    }

    private void followCentralRules() {
        if (central.catchUp(this::apply)) {
            String version = central.inForce().central().version();
            log.accept("the central rules in force are now " + version);
            notice("rules-changed", "other central rules are in force", Map.of("version", version));
        }
    }

    private void reload(Config config) {
        central.reload(config, this::apply);
        notice(
                "reloaded",
                "the configuration was reloaded",
                Map.of("rules", config.rules().list().size()));
    }

    private Reply answer(String request) {
        return switch (request) {
            case AdminSocket.STATUS -> status().reply(StatusText::of);
            case AdminSocket.STATUS_JSON -> status().reply(StatusJson::of);
            case AdminSocket.RELOAD -> reloader.reload();
            case AdminSocket.FORGET_SILENT -> {
                data.monitor().forgetSilent(KernelClock.rawNanos());
                notice("silence-forgotten", "an operator had the silent streams forgotten", Map.of());
                yield new Reply(0, "", "");
            }
            case AdminSocket.PLACEMENT ->
                data.monitor()
                        .misplacement(KernelClock.rawNanos())
                        .map(found -> new Reply(0, found.kind() + "\n" + found.words(), ""))
                        .orElse(new Reply(0, "", ""));
            case AdminSocket.PATHS -> new Reply(0, PathText.of(status()), "");
            case AdminSocket.RIGHTS ->
                new Reply(
                        0,
                        ProcessRights.ofThisProcess(data.realTime(), memoryLocked)
                                .encode(),
                        "");
            case String text
            when text.startsWith(AllowRequest.PREFIX) -> AllowRequest.answer(text, rules, KernelClock.rawNanos());
            case String text when text.startsWith(ROTATE_KEY) -> rotation.rotate(text.substring(ROTATE_KEY.length()));
            default -> new Reply(1, "", "the running CEP does not know the request " + Text.quote(request) + "\n");
        };
    }

    private Status status() {
        KeyingStatus keying = control.status();
        List<Alarm> alarms = Stream.of(
                        data.alarms(),
                        control.alarm().stream(),
                        keying.alarms().stream(),
                        writer.alarm().stream(),
                        evidence.alarm().stream(),
                        rules.alarms().stream(),
                        offload.alarms(),
                        rotation.alarm().stream(),
                        reloader.alarm().stream(),
                        central.alarms().stream(),
                        Stream.concat(metrics.trouble().stream(), events.failures().stream())
                                .map(why -> new Alarm(Alarm.Kind.MONITORING_FAILED, why)))
                .flatMap(Function.identity())
                .toList();
        List<PortState> ports = data.portStates();
        Status.Traffic traffic = data.monitor().observe(ports, KernelClock.rawNanos());
        return Status.of(
                membership,
                warmUp.isWarm(),
                data.realTime(),
                keying,
                directory,
                data.bridge(),
                ports,
                traffic,
                alarms,
                central.inForce());
    }
}
