package org.cep.authority.snmp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Runs net-snmp's programs with our MIB, and with no settings or state of the host's. */
record NetSnmp(Path folder) {
    static final Path MIB = Path.of(System.getProperty("cep.root", "."), "config/CEP-MIB.txt");

    private static final String SNMPTRAPD =
            System.getProperty("cep.root") + "/bench/target/collectors/usr/sbin/snmptrapd";

    /** Debian leaves the IETF's modules out, so these stand in for the little that ours imports. */
    private static final Map<String, String> IMPORTS = Map.of(
            "SNMPv2-SMI",
            "enterprises OBJECT IDENTIFIER ::= { iso 3 6 1 4 1 }",
            "SNMPv2-TC",
            convention("DateAndTime", "2d-1d-1d,1d:1d:1d.1d,1a1d:1d") + "TruthValue ::= INTEGER { true(1), false(2) }",
            "SNMPv2-CONF",
            "",
            "SNMP-FRAMEWORK-MIB",
            convention("SnmpAdminString", "255t"));

    static NetSnmp in(Path folder) throws IOException {
        Path mibs = Files.createDirectories(folder.resolve("mibs"));
        Files.copy(MIB, mibs.resolve("CEP-MIB.txt"));
        for (var module : IMPORTS.entrySet()) {
            Files.writeString(
                    mibs.resolve(module.getKey()),
                    module.getKey() + " DEFINITIONS ::= BEGIN\n" + module.getValue() + "\nEND\n");
        }

        return new NetSnmp(folder);
    }

    /** The words of the command are separated by spaces. */
    Process start(String command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.of(command.split(" "))
                        .map(word -> word.equals("snmptrapd") ? SNMPTRAPD : word)
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "MIBDIRS",
                        folder.resolve("mibs").toString(),
                        "MIBS",
                        "CEP-MIB",
                        "SNMPCONFPATH",
                        folder.toString(),
                        "SNMP_PERSISTENT_DIR",
                        folder.resolve("net-snmp").toString()));
        return builder.start();
    }

    String run(String command) {
        try {
            return new String(start(command).getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String convention(String name, String hint) {
        return name + " ::= TEXTUAL-CONVENTION DISPLAY-HINT \"" + hint
                + "\" STATUS current DESCRIPTION \"\" SYNTAX OCTET STRING\n";
    }
}
