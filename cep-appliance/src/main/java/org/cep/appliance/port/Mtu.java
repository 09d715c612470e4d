package org.cep.appliance.port;

import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.cep.core.frame.Frame;
import org.cep.core.frame.PrpTrailer;
import org.cep.host.linux.Libc;

/** Makes room on a port for a full-size frame with a PRP trailer. Only frames that came that long ever use the room. */
public final class Mtu {
    public static final int STANDARD = Frame.STANDARD_MTU;
    public static final int PRP = STANDARD + PrpTrailer.LENGTH;

    static final int EBUSY = 16;

    private Mtu() {}

    /** One below the standard was set on purpose, for a narrow link. */
    public static boolean isOursToRaise(int mtu) {
        return mtu >= STANDARD && mtu < PRP;
    }

    static void raise(Link link, Consumer<String> log) {
        if (isOursToRaise(link.mtu())) {
            raise(
                    mtu -> LinkControl.setMtu(link.name(), mtu),
                    up -> LinkControl.setFlag(link.name(), Link.IFF_UP, up),
                    link.isUp(),
                    log);
        }
    }

    /** Some drivers, such as the Raspberry Pi 5's macb, change the MTU only while the port is down. */
    static void raise(IntConsumer setMtu, Consumer<Boolean> setUp, boolean isUp, Consumer<String> log) {
        try {
            try {
                setMtu.accept(PRP);
            } catch (Libc.Refusal refusal) {
                if (refusal.errno != EBUSY || !isUp) {
                    throw refusal;
                }
                log.accept("taking the link down for a moment, as its driver needs to raise the MTU to " + PRP);
                setUp.accept(false);
                try {
                    setMtu.accept(PRP);
                } finally {
                    setUp.accept(true);
                }
            }
        } catch (Libc.Refusal refusal) {
            log.accept("cannot raise the MTU to " + PRP + " (" + refusal.getMessage()
                    + "), so full-size PRP frames are lost");
        }
    }
}
