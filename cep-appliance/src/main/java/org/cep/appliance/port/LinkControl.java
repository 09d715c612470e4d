package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.cep.host.linux.Libc;

/** The ioctls of one interface. */
final class LinkControl implements AutoCloseable {
    private static final int SIOCGIFFLAGS = 0x8913;
    private static final int SIOCSIFFLAGS = 0x8914;
    private static final int SIOCGIFADDR = 0x8915;
    private static final int SIOCSIFMTU = 0x8922;
    private static final int SIOCETHTOOL = 0x8946;

    // struct ifreq: | name (16) | value (24) |
    private static final int VALUE = 16;
    private static final int SIZE = 40;

    private final int socket = Libc.socket(Libc.AF_INET, Libc.SOCK_DGRAM);
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment request = arena.allocate(SIZE, 8);

    LinkControl(String name) {
        request.setString(0, name);
    }

    static void setFlag(String name, int flag, boolean on) {
        try (LinkControl control = new LinkControl(name)) {
            control.ioctl(SIOCGIFFLAGS);
            int flags = control.request.get(JAVA_SHORT, VALUE);
            int wanted = on ? flags | flag : flags & ~flag;
            if (wanted != flags) {
                control.request.set(JAVA_SHORT, VALUE, (short) wanted);
                control.ioctl(SIOCSIFFLAGS);
            }
        }
    }

    static void setMtu(String name, int mtu) {
        try (LinkControl control = new LinkControl(name)) {
            control.request.set(JAVA_INT, VALUE, mtu);
            control.ioctl(SIOCSIFMTU);
        }
    }

    static boolean hasIpv4Address(String name) {
        try (LinkControl control = new LinkControl(name)) {
            control.ioctl(SIOCGIFADDR);
            return true;
        } catch (Libc.Refusal none) {
            return false;
        }
    }

    /** Changes nothing: the kernel checks the capability before it finds that no interface has an empty name. */
    static boolean isPermitted() {
        try (LinkControl control = new LinkControl("")) {
            control.ioctl(SIOCSIFFLAGS);
            return true;
        } catch (Libc.Refusal refusal) {
            return refusal.errno != Libc.EPERM;
        }
    }

    /** As {@link Phy.Ioctls}. The four numbers take the place of the request's value. */
    static Phy.Access mii(String name, int code, Phy.Access access) {
        try (LinkControl control = new LinkControl(name)) {
            MemorySegment data = control.request.asSlice(VALUE, 4L * Character.BYTES);
            data.copyFrom(MemorySegment.ofArray(
                    new char[] {(char) access.address(), (char) access.register(), (char) access.written(), 0}));
            control.ioctl(code);
            char[] answer = data.toArray(JAVA_CHAR);
            return new Phy.Access(answer[0], answer[1], answer[2], answer[3]);
        }
    }

    /** Zeroed memory for an ethtool command, valid until this is closed. */
    MemorySegment ethtoolCommand(int command, long bytes) {
        MemorySegment memory = arena.allocate(bytes, 8);
        memory.set(JAVA_INT, 0, command);
        return memory;
    }

    void ethtool(MemorySegment command) {
        request.set(JAVA_LONG, VALUE, command.address());
        ioctl(SIOCETHTOOL);
    }

    private void ioctl(int code) {
        Libc.call("ioctl", socket, code, request);
    }

    @Override
    public void close() {
        Libc.close(socket);
        arena.close();
    }
}
