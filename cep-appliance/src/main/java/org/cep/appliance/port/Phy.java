package org.cep.appliance.port;

import java.util.OptionalInt;
import java.util.function.Consumer;
import org.cep.core.wire.Problem;

/**
 * The power of the chip that drives an interface's cable. Some drivers, r8152 among them, leave it on when the interface
 * is set down, so that the far end still sees a link, and do not turn it on when the interface is raised. Those that
 * see to it themselves, as macb does, offer no registers while the interface is down.
 */
final class Phy {
    /** The kernel's struct mii_ioctl_data. */
    record Access(int address, int register, int written, int read) {}

    /** The three MII ioctls of an interface. Each throws a {@link Problem} if the driver refuses it. */
    interface Ioctls {
        Access call(String interfaceName, int code, Access access);
    }

    private static final int SIOCGMIIPHY = 0x8947;
    private static final int SIOCGMIIREG = 0x8948;
    private static final int SIOCSMIIREG = 0x8949;

    // IEEE 802.3, clause 22.
    private static final int CONTROL = 0;
    private static final int POWER_DOWN = 0x0800;
    private static final int NO_ANSWER = 0xFFFF;

    private final Ioctls ioctls;
    private final Consumer<String> log;

    private int index;
    private boolean held;
    private boolean maybeOff;
    private boolean complained;

    Phy(Ioctls ioctls, Consumer<String> log) {
        this.ioctls = ioctls;
        this.log = log;
    }

    /**
     * Comes after the driver has had its turn, so that only what it left undone is done. A PHY that has a link is
     * never touched.
     *
     * @param lowered whether the interface has just been set down
     */
    void follow(Link link, boolean holdDown, boolean lowered) {
        if (link.index() != index) {
            index = link.index();
            held = false;
            // An earlier process may have left it so.
            maybeOff = true;
        }
        if (holdDown && (lowered || !held)) {
            maybeOff = true;
            complained = false;
            trySet(link, true, "so the device may still see a link");
        } else if (!holdDown && maybeOff && link.isUp()) {
            complained &= !held;
            maybeOff = !link.hasCarrier() && !trySet(link, false, "so there may be no link; trying again");
        }
        held = holdDown;
    }

    private boolean trySet(Link link, boolean down, String consequence) {
        try {
            setPowerDown(link.name(), down);
            return true;
        } catch (Problem refused) {
            if (!complained) {
                log.accept("cannot power its PHY " + (down ? "down" : "up") + " (" + refused.getMessage() + "), "
                        + consequence);
            }
            complained = true;
            return false;
        }
    }

    private void setPowerDown(String name, boolean down) {
        OptionalInt address = address(name);
        if (address.isEmpty()) {
            return;
        }
        int control = control(name, address.getAsInt());
        int wanted = down ? control | POWER_DOWN : control & ~POWER_DOWN;
        if (control != NO_ANSWER && wanted != control) {
            ioctls.call(name, SIOCSMIIREG, new Access(address.getAsInt(), CONTROL, wanted, 0));
            if (((control(name, address.getAsInt()) ^ wanted) & POWER_DOWN) != 0) {
                throw new Problem("it ignores the request");
            }
        }
    }

    private OptionalInt address(String name) {
        try {
            return OptionalInt.of(
                    ioctls.call(name, SIOCGMIIPHY, new Access(0, 0, 0, 0)).address());
        } catch (Problem noRegisters) {
            return OptionalInt.empty();
        }
    }

    private int control(String name, int address) {
        return ioctls.call(name, SIOCGMIIREG, new Access(address, CONTROL, 0, 0))
                .read();
    }
}
