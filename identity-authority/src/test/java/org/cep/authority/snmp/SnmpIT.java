package org.cep.authority.snmp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.cep.authority.cli.CepAuthority;
import org.cep.authority.history.Acknowledgement;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.history.AlarmKey;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.station.StationSnapshot;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Database;
import org.cep.authority.store.SnmpUsers;
import org.cep.authority.web.Substation;
import org.cep.host.log.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent as net-snmp's programs find it, on loopback. The CEP cep-0001 is dead. */
class SnmpIT {
    private static final AlarmRecord ALARM = new AlarmRecord(
            7,
            new AlarmKey("default", "cep-0001", "not-reporting", ""),
            "Zürich " + "ü".repeat(200),
            Instant.parse("2026-03-02T03:12:45Z"));

    private final AuthorityState home;
    private final NetSnmp tools;
    private final Database database;
    private final String address = "127.0.0.1:" + freePort();
    private final String receiver = "127.0.0.1:" + freePort();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final Substation bus = Substation.of("default", 4, 1, 2);
    private final String scada;
    private SnmpAgent agent;

    SnmpIT(@TempDir Path folder) throws IOException {
        home = AuthorityState.at(folder.resolve("state"));
        tools = NetSnmp.in(folder);
        authority("init --listen 192.0.2.1:61850");
        Files.writeString(
                home.folder().file("authority.yaml"),
                "snmp: {listen: '%s', name: North, notify: [{address: '%s', user: scada}]}"
                        .formatted(address, receiver),
                StandardOpenOption.APPEND);
        scada = user("scada");
        bus.switchOff(1);
        database = home.open();
        agent = start();
    }

    @AfterEach
    void stop() {
        agent.close();
        database.close();
    }

    @Test
    void walkFindsEveryObjectOfTheMibWithItsType() throws IOException {
        String walk = ask("snmpwalk", scada, ".1");
        assertThat(walk)
                .doesNotContain("Wrong Type", "Error", "Cannot", "Did not find")
                .contains(
                        "1.2.1.1.5.0 = STRING: \"North\"",
                        "cepStationHealth.0 = INTEGER: fault(3)",
                        "cepStationUnits.0 = Gauge32: 4",
                        "cepStationStreamsInFault.0 = Gauge32: 1",
                        "cepUnitHealth.'cep-0001' = INTEGER: fault(3)",
                        "cepUnitReporting.'cep-0001' = INTEGER: false(2)",
                        "cepUnitStage.'cep-0003' = INTEGER: permissive(2)",
                        "cepAlarmUnit.7 = STRING: cep-0001",
                        "cepAlarmRaised.7 = STRING: 2026-3-2,3:12:45.0,+0:0",
                        "cepAlarmDetail.7 = STRING: Zürich " + "ü".repeat(123) + "\n")
                .containsPattern(
                        "(?s)cepStreamName\\.(\\d+) = STRING: RELAY_0001/PROT/Trip0.*cepStreamSubscribersInFault\\.\\1 = Gauge32: 2");
        List<String> readable = Pattern.compile("(\\w+) OBJECT-TYPE\n[^:]*?MAX-ACCESS +([a-z-]+)")
                .matcher(Files.readString(NetSnmp.MIB))
                .results()
                .filter(object -> object.group(2).equals("read-only"))
                .map(object -> object.group(1))
                .toList();
        assertThat(Pattern.compile("CEP-MIB::(\\w+)\\.")
                        .matcher(walk)
                        .results()
                        .map(name -> name.group(1))
                        .distinct())
                .containsExactlyElementsOf(readable);

        assertThat(ask("snmpbulkwalk -Cr1000", scada, "cepMIB")).isEqualTo(ask("snmpwalk", scada, "cepMIB"));
        assertThat(ask("snmpget", scada, "cepStationFaults.0 cepAlarmKind.8"))
                .contains("Gauge32: 1", "No Such Instance");
    }

    @Test
    void onlyAUserWithBothPassphrasesReadsAndNobodyWrites() {
        assertThat(ask("snmpset -Ir", scada, "cepAlarmAcknowledged.7 i 1"))
                .containsAnyOf("authorizationError", "noAccess");
        assertThat(events).isEmpty();
        Map.of(
                        scada.replace("authPriv", "authNoPriv"),
                        "authorizationError|Unsupported security level",
                        scada.replace("authPriv", "noAuthNoPriv"),
                        "authorizationError|Unsupported security level",
                        scada.replace("-A ", "-A x"),
                        "Authentication failure",
                        scada.replace("-X ", "-t 0.2 -X x"),
                        "Timeout|Decryption error",
                        scada.replace("scada", "nobody"),
                        "Unknown user name",
                        "-v2c -c public -t 0.2",
                        "Timeout")
                .forEach((weaker, refusal) -> assertThat(ask("snmpget", weaker, "cepStationUnits.0"))
                        .as(weaker)
                        .containsPattern(refusal)
                        .doesNotContain("Gauge32"));
        await(() -> events.size() >= 2);
        assertThat(events)
                .map(Event::message)
                .contains(
                        "an SNMP request from 127.0.0.1 had a wrong passphrase or protocol",
                        "an SNMP request from 127.0.0.1 had an unknown user");

        List<String> others = List.of(
                user("old --auth sha1 --privacy aes256"),
                user("new --auth SHA-512 --privacy AES-256"),
                user("scada --replace --auth sha-384"));
        others.forEach(
                other -> await(() -> ask("snmpget", other, "cepStationUnits.0").contains("Gauge32: 4")));
        assertThat(ask("snmpget", scada, "cepStationUnits.0")).doesNotContain("Gauge32");
        authority("snmp-user old --remove");
        await(() -> ask("snmpget", others.getFirst(), "cepStationUnits.0").contains("Unknown user"));
        assertThat(authority("audit")).contains("removed the SNMP user old").doesNotContain(scada.split(" ", -1)[8]);
    }

    @Test
    void trapsArriveNumberedAndGoOnAfterARestart() throws IOException, InterruptedException {
        String[] words = scada.split(" ", -1);
        String engine = authority("snmp-user").lines().findFirst().orElseThrow().replace("Engine id: ", "");
        Files.writeString(
                tools.folder().resolve("snmptrapd.conf"),
                "createUser -e %s scada SHA-256 %s AES %s\nauthUser log scada priv\n"
                        .formatted(engine, words[8], words[12]));
        Process trapd = tools.start("snmptrapd -f -n -X -Lf traps udp:" + receiver);
        try {
            await(() -> traps().contains("NET-SNMP version"));
            agent.tell(new AlarmChange(AlarmChange.Type.RAISED, ALARM));
            agent.tell(new AlarmChange(
                    AlarmChange.Type.ACKNOWLEDGED, ALARM.with(new Acknowledgement(Instant.EPOCH, "", ""))));
            await(() -> traps().contains("cepAlarmAcknowledgedTrap"));
            assertThat(traps())
                    .doesNotContain("Wrong Type")
                    .containsSubsequence(
                            "cepAlarmRaisedTrap",
                            "cepAlarmKind.7 = STRING: not-reporting",
                            "cepAlarmSeverity.7 = INTEGER: fault(3)",
                            "TrapNumber.0 = Counter32: 1",
                            "cepAlarmAcknowledgedTrap",
                            "cepAlarmAcknowledged.7 = INTEGER: true(1)",
                            "TrapNumber.0 = Counter32: 2");

            agent.close();
            agent = start();
            agent.tell(new AlarmChange(AlarmChange.Type.CLEARED, ALARM));
            await(() -> traps().contains("cepAlarmClearedTrap"));
            assertThat(traps()).containsSubsequence("cepAlarmAcknowledgedTrap", "1.6.3.1.1.5.1", "cepAlarmClearedTrap");

            authority("snmp-user scada --remove");
            await(() -> {
                agent.tell(new AlarmChange(AlarmChange.Type.RAISED, ALARM));
                return log.contains("traps do not go to " + receiver + ": no SNMP user is named scada");
            });
        } finally {
            trapd.destroyForcibly().waitFor();
        }
        assertThatThrownBy(this::start).hasMessageStartingWith("snmp.listen: cannot listen on " + address);
    }

    private SnmpAgent start() {
        return new SnmpAgent(
                home.settings().snmp().orElseThrow(),
                new SnmpUsers(database),
                new SnmpKeys(home.firstIdentity()),
                this::station,
                events::add,
                log::add);
    }

    private StationSnapshot station() {
        StationSnapshot taken = Substation.survey(0, bus);
        return new StationSnapshot(taken.directories(), taken.presences(), 0, Set.of(), List.of(ALARM));
    }

    /** Makes a user, and returns net-snmp's options for it. */
    private String user(String words) {
        List<String[]> lines = authority("snmp-user " + words)
                .lines()
                .map(line -> line.split(" +"))
                .toList();
        return "-v3 -l authPriv -u %s -a %s -A %s -x %s -X %s"
                .formatted(lines.getFirst()[1], lines.get(2)[1], lines.get(2)[2], lines.get(3)[1], lines.get(3)[2]);
    }

    private String ask(String program, String user, String objects) {
        return tools.run(program + " -t 20 -r 0 " + user + " " + address + " " + objects);
    }

    private String authority(String words) {
        StringWriter output = new StringWriter();
        assertThat(CepAuthority.commandLine()
                        .setOut(new PrintWriter(output))
                        .execute((words + " --state " + home.folder().path()).split(" ")))
                .isZero();
        return output.toString();
    }

    private String traps() {
        try {
            Path file = tools.folder().resolve("traps");
            return Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int freePort() {
        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start)
                    .as(() -> traps() + log + events)
                    .isLessThan(60_000_000_000L);
            LockSupport.parkNanos(20_000_000);
        }
    }
}
