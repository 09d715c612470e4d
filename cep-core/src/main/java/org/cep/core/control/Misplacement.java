package org.cep.core.control;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.Side;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.frame.MacAddress;

/**
 * A CEP is not between the bus and the devices that are bound to it, going by which port hears which address.
 *
 * @param words the evidence and what mends it
 */
public record Misplacement(Kind kind, String words) {
    private static final int MAX_NAMED = 3;

    /** How it is misplaced. */
    public enum Kind {
        /** Its device is still on the switch, as it is while the CEP is being prepared. */
        NOT_IN_CABLE,
        PORTS_SWAPPED,
        OTHER_CABLE,
        WRONG_ADDRESS
    }

    public static Optional<Misplacement> of(Binding cep, Directory directory, TrafficReport report) {
        Set<MacAddress> behind = report.sources(Side.DEVICE);
        Set<MacAddress> onBus = report.sources(Side.BUS);
        List<MacAddress> unheard = cep.devices().stream()
                .filter(device -> !behind.contains(device))
                .toList();
        List<MacAddress> outside = unheard.stream().filter(onBus::contains).toList();
        List<MacAddress> strangers = behind.stream()
                .filter(source -> !cep.devices().contains(source) && !MacAddress.isGroup(source.bits()))
                .toList();
        if (unheard.isEmpty() || (strangers.isEmpty() && outside.isEmpty())) {
            return Optional.empty();
        }
        if (strangers.isEmpty()) {
            return found(
                    Kind.NOT_IN_CABLE,
                    "%s hears its own device %s on the bus port; move that device's cable to its device port",
                    cep.name(),
                    some(outside));
        }
        List<String> owners = strangers.stream()
                .flatMap(source -> directory.byDevice(source, cep.lan()).stream())
                .map(Binding::name)
                .distinct()
                .toList();
        if (cep.devices().containsAll(onBus) && (!outside.isEmpty() || owners.size() > 1)) {
            // With one other device on the bus, the two slips look the same from here.
            boolean mayBeOtherCable = strangers.size() == 1 && owners.size() == 1;
            return found(
                    Kind.PORTS_SWAPPED,
                    "%s hears the bus (%s) on its device port; exchange its two cables, or ports.device and ports.bus%s",
                    cep.name(),
                    some(strangers),
                    mayBeOtherCable ? ", unless it is in the cable meant for " + owners.getFirst() : "");
        }
        if (!owners.isEmpty()) {
            return found(
                    Kind.OTHER_CABLE,
                    "%s is in the cable meant for %s: its device port hears %s, and not %s; move it to its own device's cable",
                    cep.name(),
                    some(owners),
                    some(strangers),
                    some(unheard));
        }
        return found(
                Kind.WRONG_ADDRESS,
                "%s is bound to %s, but its device port hears %s instead; if that is its device, run: cep-authority assign %s --device %s --yes",
                cep.name(),
                some(unheard),
                some(strangers),
                cep.name(),
                strangers.size() > MAX_NAMED ? "ADDRESSES" : joined(behind, ","));
    }

    public Optional<Alarm> alarm() {
        return switch (kind) {
            case NOT_IN_CABLE -> Optional.empty();
            case PORTS_SWAPPED -> Optional.of(new Alarm(Alarm.Kind.PORTS_SWAPPED, words));
            case OTHER_CABLE, WRONG_ADDRESS -> Optional.of(new Alarm(Alarm.Kind.WRONG_DEVICE, words));
        };
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on the class path
    private static Optional<Misplacement> found(Kind kind, String format, Object... parts) {
        return Optional.of(new Misplacement(kind, format.formatted(parts)));
    }

    private static String some(List<?> items) {
        return items.size() > MAX_NAMED
                ? joined(items.subList(0, MAX_NAMED), ", ") + " and others"
                : joined(items, ", ");
    }

    private static String joined(Collection<?> items, String separator) {
        return items.stream().map(Object::toString).collect(Collectors.joining(separator));
    }
}
