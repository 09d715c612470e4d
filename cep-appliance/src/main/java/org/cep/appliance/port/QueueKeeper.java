package org.cep.appliance.port;

import java.util.OptionalInt;
import java.util.function.Consumer;
import org.cep.host.linux.Libc;
import org.jspecify.annotations.Nullable;

/** Keeps one port's {@link Queues} in place, and at the speed of its link. */
final class QueueKeeper {
    /** The speed is asked only when one of these changes, since asking a USB adapter takes it several transfers. */
    private record Seen(int index, int mtu, boolean carrier, String queueing) {}

    private final OptionalInt statedMegabits;
    private final Consumer<String> log;
    private @Nullable Seen seen;

    QueueKeeper(OptionalInt statedMegabits, Consumer<String> log) {
        this.statedMegabits = statedMegabits;
        this.log = log;
    }

    void follow(Link link) {

        Seen now = new Seen(link.index(), link.mtu(), link.hasCarrier(), link.queueing());
        // Without a link, the last speed is the best guess at the next, which may come when no process runs.
        if (now.equals(seen) || (!now.carrier && now.queueing.equals(Queues.KIND))) {
            seen = now;
            return;
        }
        try {
            Driver driver = Driver.of(link);
            if (driver.needsNoQueues(statedMegabits)) {
                seen = now;
                return;
            }
            Queues.impose(link, driver.megabitsWithin(statedMegabits));
            seen = new Seen(now.index, now.mtu, now.carrier, Queues.KIND);
        } catch (Libc.Refusal refusal) {
            seen = now;
            log.accept("cannot set up its queues (" + refusal.getMessage()
                    + "), so a trip may wait behind bulk traffic. Try: modprobe sch_htb, and restart the CEP");
        }
    }
}
