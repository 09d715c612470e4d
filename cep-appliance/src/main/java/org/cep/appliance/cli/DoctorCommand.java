package org.cep.appliance.cli;

import java.nio.file.Path;
import java.util.List;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.doctor.Doctor;
import org.cep.appliance.doctor.Finding;
import org.cep.host.cli.Json;
import org.cep.host.cli.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description =
                "Examine this host and its reach, and give the fix for each finding. Changes nothing. Exits 1 on a fault.")
final class DoctorCommand extends ConfigCommand {
    private static final int VERSION = 1;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--strict", description = "Exit 1 on a warning too.")
    private boolean strict;

    @Override
    public Integer call() {
        List<Finding> findings = new Doctor(ConfigFile.read(file), Path.of("/sys"), Path.of("/proc")).examine();
        long faults = count(findings, Finding.Level.FAULT);
        long warnings = count(findings, Finding.Level.WARNING);
        out().println(
                        json
                                ? json(findings)
                                : table(findings) + "\nFaults: " + faults + ". Warnings: " + warnings + ".");
        return faults > 0 || (strict && warnings > 0) ? 1 : 0;
    }

    private static long count(List<Finding> findings, Finding.Level level) {
        return findings.stream().filter(finding -> finding.level() == level).count();
    }

    private static Table table(List<Finding> findings) {
        Table table = new Table("RESULT", "CHECK", "DETAIL");
        for (Finding finding : findings) {
            table.row(finding.level(), finding.check(), finding.detail());
            if (!finding.fix().isEmpty()) {
                table.row("", "", "-> " + finding.fix());
            }
        }
        return table;
    }

    private static String json(List<Finding> findings) {
        return Json.write(Json.object(
                "version",
                VERSION,
                "findings",
                findings.stream()
                        .map(finding -> Json.object(
                                "level",
                                finding.level(),
                                "check",
                                finding.check(),
                                "detail",
                                finding.detail(),
                                "fix",
                                finding.fix()))
                        .toList()));
    }
}
