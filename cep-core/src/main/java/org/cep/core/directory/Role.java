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
public record Role(List<MacAddress> devices, List<String> ieds, Stage stage) {
    public static final int MAX_DEVICES = 256;

    /** An enforcing CEP whose IED has the CEP's own name. */
    public static Role of(String name, List<MacAddress> devices) {
        return new Role(devices, List.of(name), Stage.ENFORCE);
    }

    public static Role read(WireReader in) {
        return new Role(
                in.list(MAX_DEVICES, item -> new MacAddress(item.u48())),
                in.list(MAX_DEVICES, WireReader::text),
                Stage.read(in));
    }

    public WireWriter write(WireWriter out) {
        return out.list(devices, (item, device) -> item.u48(device.bits()))
                .list(ieds, WireWriter::text)
                .text(stage.toString());
    }

    public Role withDevices(List<MacAddress> newDevices) {
        return new Role(newDevices, ieds, stage);
    }

    public Role withStage(Stage newStage) {
        return new Role(devices, ieds, newStage);
    }

    /** A device address or an IED that both roles claim. */
    public Optional<String> overlap(Role other) {
        return Stream.concat(
                        devices.stream().filter(other.devices::contains).map(MacAddress::toString),
                        ieds.stream().filter(other.ieds::contains).map(ied -> "the IED " + ied))
                .findFirst();
    }
}
