package org.cep.appliance.doctor;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.appliance.port.Driver;
import org.cep.appliance.port.PortSettings;
import org.cep.core.wire.Text;

/** Checks what depends on the ports' drivers: that a trip overtakes bulk traffic, and that the device sees a lost bus. */
record DriverChecks(PortSettings ports, boolean running, Function<String, Optional<Driver>> drivers) {
    List<Finding> check() {
        Optional<Driver> device = drivers.apply(ports.device());
        return Stream.of(
                        device.map(driver -> queues(ports.device(), driver, "device", ports.deviceMegabits())),
                        drivers.apply(ports.bus())
                                .map(driver -> queues(ports.bus(), driver, "bus", ports.busMegabits())),
                        device.map(this::following))
                .flatMap(Optional::stream)
                .toList();
    }

    private Finding queues(String name, Driver driver, String side, OptionalInt stated) {
        if (driver.needsNoQueues(stated)) {
            return Finding.ok("queues", name + " is a virtual link, in which no frame waits");
        }
        if (!running) {
            return Finding.ok("queues", "the CEP sets up those of " + name + " when it starts");
        }
        if (!driver.queued()) {
            return Finding.warning(
                    "queues",
                    name + " lacks the CEP's queues, so a trip may wait behind bulk traffic",
                    "modprobe sch_htb, and restart the CEP");
        }
        OptionalInt megabits = driver.megabitsWithin(stated);
        return megabits.isPresent()
                ? Finding.ok("queues", name + " sends GOOSE and SV first, at " + megabits.getAsInt() + " Mbit/s")
                : Finding.warning(
                        "queues",
                        name + " reports no speed, so a trip may wait behind bulk traffic in the adapter",
                        "if it has a link, set ports." + side + "-speed");
    }

    private Finding following(Driver driver) {
        if (!ports.followLink()) {
            return Finding.ok("follow-link", "ports.follow-link turns it off");
        }
        String port = ports.device() + (driver.name().isEmpty() ? "" : " (" + Text.printable(driver.name()) + ")");
        String works = "the device loses its link with the bus: ";
        return switch (driver.name()) {
            case "r8152" -> Finding.ok("follow-link", works + "the CEP powers down the PHY of " + port);
            case "macb" -> Finding.ok("follow-link", works + port + " powers down its PHY, unless Wake-on-LAN is on");
            case "veth" -> Finding.ok("follow-link", works + port + " takes its far end down");
            case "cdc_ncm", "cdc_ether", "cdc_mbim" ->
                Finding.warning(
                        "follow-link",
                        "the driver of " + port
                                + " cannot reach the PHY, so the device may keep its link when the bus is lost",
                        "use an adapter with the driver r8152");
            default ->
                Finding.warning(
                        "follow-link",
                        "it is not known whether " + port + " drops the device's link when the bus is lost",
                        "unplug the bus cable once, and see that the device's link light goes out");
        };
    }
}
