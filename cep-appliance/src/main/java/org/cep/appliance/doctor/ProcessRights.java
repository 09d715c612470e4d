package org.cep.appliance.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.cep.appliance.tuning.RealTime;
import org.cep.appliance.tuning.Scheduling;
import org.cep.host.linux.PrivateMemory;

/** What the kernel has allowed a running CEP, which tells {@code cep doctor} over its socket. */
public record ProcessRights(long capabilities, RealTime realTime, boolean memoryLocked) {
    public static ProcessRights ofThisProcess(RealTime realTime, boolean memoryLocked) {
        return new ProcessRights(CapabilityChecks.effective(Path.of("/proc")), realTime, memoryLocked);
    }

    static ProcessRights parse(String text) {
        String[] words = text.split(" ", 3);
        return new ProcessRights(Long.parseLong(words[0]), RealTime.valueOf(words[1]), Boolean.parseBoolean(words[2]));
    }

    public String encode() {
        return capabilities + " " + realTime.name() + " " + memoryLocked;
    }

    List<Finding> check() {
        List<Finding> findings = new ArrayList<>(CapabilityChecks.check(capabilities, true));
        findings.add(
                switch (realTime) {
                    case ON -> Finding.ok("real-time", "the data threads have real-time priority");
                    case OFF -> Finding.ok("real-time", "tuning.realtime-priority turns it off");
                    case REFUSED -> Finding.warning("real-time", RealTime.REFUSAL, Scheduling.FIX);
                });
        findings.add(
                memoryLocked
                        ? Finding.ok("memory", "it is locked, so no key reaches swap")
                        : Finding.warning("memory", PrivateMemory.UNLOCKED, PrivateMemory.FIX));
        return findings;
    }
}
