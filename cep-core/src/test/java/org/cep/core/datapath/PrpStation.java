package org.cep.core.datapath;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.cep.core.directory.Lan;
import org.cep.core.directory.Role;
import org.cep.core.directory.Stage;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.Packets;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.BigEndian;

/** Two LANs, with doubly attached devices and devices behind RedBoxes. Neither kind knows anything of envelopes. */
final class PrpStation {
    /** What a doubly attached device and a RedBox have in common. */
    private static final class Redundancy {
        private final Set<List<Long>> seen = new HashSet<>();
        private int sequence;

        /** The frame less its trailer, or nothing if it is the second copy. */
        List<byte[]> receive(byte[] frame) {
            int at = frame.length - 6;
            boolean trailer = BigEndian.u16(frame, at + 4) == 0x88FB
                    && (BigEndian.u16(frame, at + 2) & 0xFFF)
                            == frame.length - Packets.view(frame).payloadOffset();
            if (!trailer) {
                return List.of(frame);
            }
            return seen.add(List.of(BigEndian.u48(frame, 6), (long) BigEndian.u16(frame, at)))
                    ? List.of(Arrays.copyOf(frame, at))
                    : List.of();
        }
    }

    /** A device with one CEP behind a RedBox, or with a CEP on each LAN.  */
    final class Device {
        final long address = 0x0200_0000_0100L + devices.size();
        final List<Cep> ceps = new ArrayList<>();
        private final Redundancy redundancy = new Redundancy();
        private final List<byte[]> received = new ArrayList<>();
        private final String name;
        private final boolean doublyAttached;

        private Device(String name, boolean doublyAttached) {
            this.name = name;
            this.doublyAttached = doublyAttached;
        }

        Cep enrol(Lan lan, Stage stage) {
            ceps.add(rig.enrol(
                    name + "-" + lan,
                    "ML-DSA-44",
                    new Role(List.of(new MacAddress(address)), List.of(name), stage, lan)));
            return ceps.getLast();
        }

        Cep on(Lan lan) {
            return ceps.stream()
                    .filter(cep -> cep.binding().lan() == lan)
                    .findAny()
                    .orElse(null);
        }

        void send(byte[] frame) {
            if (doublyAttached) {
                int sequence = redundancy.sequence++;
                for (Lan lan : order) {
                    byte[] copy = Frames.withPrpTrailer(frame, sequence, id(lan));
                    (on(lan) == null ? List.of(copy) : on(lan).send(copy)).forEach(sent -> carry(this, lan, sent));
                }
                return;
            }
            for (byte[] sent : on(Lan.BOTH).send(frame)) {
                int sequence = redundancy.sequence++;
                order.forEach(lan -> carry(this, lan, Frames.withPrpTrailer(sent, sequence, id(lan))));
            }
        }

        /** What its application got since the last call. */
        List<byte[]> take() {
            List<byte[]> taken = List.copyOf(received);
            received.clear();
            return taken;
        }

        private void receive(Lan lan, byte[] frame) {
            if (doublyAttached) {
                (on(lan) == null ? List.of(frame) : on(lan).receive(List.of(frame)))
                        .forEach(copy -> received.addAll(redundancy.receive(copy)));
            } else {
                received.addAll(on(Lan.BOTH).receive(redundancy.receive(frame)));
            }
        }
    }

    final Rig rig = new Rig();
    final Set<Lan> working = EnumSet.of(Lan.A, Lan.B);
    List<Lan> order = List.of(Lan.A, Lan.B);
    UnaryOperator<byte[]> onLanA = UnaryOperator.identity();

    private final List<Device> devices = new ArrayList<>();

    /** One with no CEP on a LAN is plugged straight into it. */
    Device doublyAttached(String name, Stage stage, Lan... withCep) {
        Device device = new Device(name, true);
        devices.add(device);
        for (Lan lan : withCep) {
            device.enrol(lan, stage);
        }
        return device;
    }

    Device behindRedBox(String name, Stage stage) {
        Device device = new Device(name, false);
        devices.add(device);
        device.enrol(Lan.BOTH, stage);
        return device;
    }

    List<Cep> ceps() {
        return devices.stream().flatMap(device -> device.ceps.stream()).toList();
    }

    /** No control connection passes from one LAN to the other. */
    void start() {
        for (Cep one : ceps()) {
            ceps().stream()
                    .filter(other -> !other.binding().lan().meets(one.binding().lan()))
                    .forEach(other -> rig.wires().cut(one.control(), other.control()));
        }
        rig.start();
    }

    /** Takes down a LAN, with its control connections. */
    void fail(Lan lan) {
        working.remove(lan);
        ceps().stream()
                .filter(cep -> cep.binding().lan() == lan)
                .forEach(cep -> rig.wires().cut(cep.control()));
    }

    void mend(Lan lan) {
        working.add(lan);
        ceps().stream()
                .filter(cep -> cep.binding().lan() == lan)
                .forEach(cep -> rig.wires().mend(cep.control()));
    }

    private void carry(Device from, Lan lan, byte[] frame) {
        long destination = BigEndian.u48(frame, 0);
        for (Device to : devices) {
            if (to != from && working.contains(lan) && (MacAddress.isGroup(destination) || destination == to.address)) {
                to.receive(lan, lan == Lan.A ? onLanA.apply(frame) : frame);
            }
        }
    }

    private static int id(Lan lan) {
        return lan == Lan.A ? 0xA : 0xB;
    }
}
