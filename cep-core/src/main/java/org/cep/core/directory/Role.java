package org.cep.core.directory;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a CEP is there for.
 *
 * @param devices the source addresses that it speaks for
 * @param ieds the IEDs behind it, as the stream policy names them
 */
public record Role(List<MacAddress> devices, List<String> ieds, Stage stage, Lan lan) {
    public static final int MAX_DEVICES = 256;

    /** The role of a CEP that reaches the whole bus. */
    public Role(List<MacAddress> devices, List<String> ieds, Stage stage) {
        this(devices, ieds, stage, Lan.BOTH);
    }

    /** An enforcing CEP whose IED has the CEP's own name. */
    public static Role of(String name, List<MacAddress> devices) {
        return new Role(devices, List.of(name), Stage.ENFORCE);
    }

    public static Role read(WireReader in) {
        List<MacAddress> devices = in.list(MAX_DEVICES, item -> new MacAddress(item.u48()));
        List<String> ieds = in.list(MAX_DEVICES, WireReader::text);
        String text = in.text();
        Lan lan = text.endsWith(suffix(Lan.A)) ? Lan.A : text.endsWith(suffix(Lan.B)) ? Lan.B : Lan.BOTH;
        return new Role(
                devices,
                ieds,
                Stage.named(text.substring(0, text.length() - suffix(lan).length()), in),
                lan);
    }

    public WireWriter write(WireWriter out) {
        return out.list(devices, (item, device) -> item.u48(device.bits()))
                .list(ieds, WireWriter::text)
                .text(stage + suffix(lan));
    }

    /** The LAN shares the stage's field, so that a role with none keeps the bytes over which it was signed. */
    private static String suffix(Lan lan) {
        return lan == Lan.BOTH ? "" : "/" + lan;
    }

    public Role withDevices(List<MacAddress> newDevices) {
        return new Role(newDevices, ieds, stage, lan);
    }

    public Role withStage(Stage newStage) {
        return new Role(devices, ieds, newStage, lan);
    }

    public Role withLan(Lan newLan) {
        return new Role(devices, ieds, stage, newLan);
    }

    /** A device address or an IED that both roles claim on one LAN. */
    public Optional<String> overlap(Role other) {
        return lan.meets(other.lan) ? common(other) : Optional.empty();
    }

    /** Whether the two serve a doubly attached device, one on each LAN. */
    public boolean isPartnerOf(Role other) {
        return !lan.meets(other.lan) && common(other).isPresent();
    }

    private Optional<String> common(Role other) {
        return Stream.concat(
                        devices.stream().filter(other.devices::contains).map(MacAddress::toString),
                        ieds.stream().filter(other.ieds::contains).map(ied -> "the IED " + ied))
                .findFirst();
    }
}
