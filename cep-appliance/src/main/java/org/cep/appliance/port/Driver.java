package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.cep.host.linux.Libc;

/**
 * What an interface's driver says. Asking needs no privilege and changes nothing.
 *
 * @param name empty if it gives none
 * @param megabits the link's speed in Mbit/s, if there is a link and the driver knows
 * @param queueing the kind of the interface's root queueing discipline
 */
public record Driver(String name, OptionalInt megabits, String queueing) {
    private static final int ETHTOOL_GSET = 0x1;
    private static final int ETHTOOL_GDRVINFO = 0x3;

    /** Empty if there is no such interface. */
    public static Optional<Driver> of(String interfaceName) {
        return Link.find(interfaceName).map(Driver::of);
    }

    static Driver of(Link link) {
        try (LinkControl control = new LinkControl(link.name())) {
            // | command (4) | driver (32) | ...
            String name = ask(control, ETHTOOL_GDRVINFO, 196).getString(4);
            // | command (4) | ... | 12: low half of the speed (2) | ... | 28: high half (2) | ...
            MemorySegment settings = ask(control, ETHTOOL_GSET, 44);
            int speed = settings.get(JAVA_SHORT, 28) << 16 | Short.toUnsignedInt(settings.get(JAVA_SHORT, 12));
            // A driver without a link may report the lowest speed, or the last one.
            boolean known = link.hasCarrier() && speed > 0 && speed != 0xFFFF;
            return new Driver(name, known ? OptionalInt.of(speed) : OptionalInt.empty(), link.queueing());
        }
    }

    /** Whether the interface has queues of the kind that a CEP sets up. */
    public boolean queued() {
        return queueing.equals(Queues.KIND);
    }

    /**
     * A bare veth passes each frame on at once, so nothing can wait in it. A bond, a VLAN or a port of a switch chip has
     * no queue of its own either, but there is an adapter under it.
     */
    public boolean needsNoQueues(OptionalInt stated) {
        return stated.isEmpty() && name.equals("veth") && (queueing.equals("noqueue") || queueing.equals("noop"));
    }

    /** The lower of the link's speed and the one that the configuration states. */
    public OptionalInt megabitsWithin(OptionalInt stated) {
        return IntStream.concat(megabits.stream(), stated.stream()).min();
    }

    /** All zeros after the command, if the driver does not answer it. */
    private static MemorySegment ask(LinkControl control, int command, int bytes) {
        MemorySegment answer = control.ethtoolCommand(command, bytes);
        try {
            control.ethtool(answer);
            return answer;
        } catch (Libc.Refusal unsupported) {
            return answer.fill((byte) 0);
        }
    }
}
