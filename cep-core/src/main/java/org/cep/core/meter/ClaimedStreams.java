package org.cep.core.meter;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.StreamHeader;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Lookup;
import org.cep.core.table.NameRow;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.wire.Text;

/** Tells which protected stream a refused frame claims to be, by one table and the flows that the CEP sees. */
final class ClaimedStreams {
    /**
     * A stream that has a publishing CEP.
     *
     * @param ownSource whether the frame has the address of a device of that CEP
     */
    record Claim(String stream, boolean ownSource) {}

    private final ForwardingTable table;
    private final Map<Long, List<Flow>> byDestination;
    private final Lookup lookup = new Lookup();

    ClaimedStreams(ForwardingTable table, List<Flow> flows) {
        this.table = table;
        byDestination = flows.stream()
                .filter(flow -> !flow.sending() && isProtected(flow))
                .collect(Collectors.groupingBy(
                        flow -> flow.address().destination().bits()));
    }

    /** Whether the device gets this stream from another CEP. A name that only refused frames have had does not count. */
    static boolean isProtected(Flow flow) {
        return flow.entry()
                .map(row -> row.subscribed() && row.publisher().isPresent())
                .orElse(flow.sealed());
    }

    /** For a frame from the bus. A stream that the policy does not give to the device is not this CEP's concern. */
    Optional<Claim> fromBus(FrameSample sample) {
        Frame frame = lookup.of(table, sample.bytes().array(), sample.bytes().length())
                .frame();
        if (!frame.isStream()) {
            return frame.etherType() == EtherType.ENVELOPE ? wrapped(frame) : Optional.empty();
        }
        if (isForeign(sample)) {
            return foreign();
        }
        StreamRow row = lookup.stream();
        if (row == null) {
            return unlisted();
        }
        boolean own = lookup.source() instanceof Source.Remote sender && row.isPublishedBy(sender.cepId());
        return row.subscribed() && row.publisher().isPresent()
                ? Optional.of(new Claim(row.policy().name(), own))
                : Optional.empty();
    }

    /** For a frame from the device, which can only be refused for claiming another's stream. */
    Optional<Claim> fromDevice(FrameSample sample) {
        lookup.of(table, sample.bytes().array(), sample.bytes().length());
        return isForeign(sample) ? foreign() : Optional.empty();
    }

    private static boolean isForeign(FrameSample sample) {
        return sample.verdict() == Drop.FOREIGN_STREAM || sample.spared().equals(Optional.of(Drop.FOREIGN_STREAM));
    }

    private Optional<Claim> foreign() {
        return Optional.ofNullable(lookup.names().foreign())
                .map(this::name)
                .or(() -> Optional.ofNullable(lookup.stream())
                        .map(row -> row.policy().name()))
                .map(name -> new Claim(name, false));
    }

    /** At an address that the policy lacks: a name that the directory gives to a CEP, or one that has come sealed. */
    private Optional<Claim> unlisted() {
        Frame frame = lookup.frame();
        StreamHeader header = lookup.header();
        int from = header.nameOffset();
        NameRow row = header.nameLength() == 0
                ? null
                : table.names()
                        .find(
                                StreamName.scope(frame.etherType(), header.appId()),
                                frame.bytes(),
                                from,
                                from + header.nameLength());
        if (row != null) {
            boolean own = lookup.source() instanceof Source.Remote sender && row.allows(sender.cepId());
            return !row.cepIds().isEmpty() ? Optional.of(new Claim(name(row), own)) : Optional.empty();
        }
        String name = StreamTraits.name(frame, header).replace(StreamTraits.SIMULATED, "");
        return to(frame).anyMatch(flow -> flow.name().equals(name))
                ? Optional.of(new Claim(name, lookup.source() instanceof Source.Remote))
                : Optional.empty();
    }

    /** That of its flow, so that one stream has one alarm whichever way it is imitated. */
    private String name(NameRow row) {
        return table.streams().rows().stream()
                .map(StreamRow::policy)
                .filter(policy -> StreamName.of(policy).equals(Optional.of(row.name())))
                .map(StreamPolicy::name)
                .findFirst()
                .orElseGet(() -> Text.printable(new String(row.name().text().array(), StandardCharsets.UTF_8)));
    }

    /** A wrapped envelope shows only its addresses, which several streams may share. */
    private Optional<Claim> wrapped(Frame frame) {
        List<Flow> same = to(frame)
                .filter(flow -> flow.source().equals(Optional.of(new MacAddress(frame.source()))))
                .toList();
        List<String> names = (same.isEmpty() ? to(frame) : same.stream())
                .map(Flow::name)
                .distinct()
                .toList();
        if (names.isEmpty() || !MacAddress.isGroup(frame.destination())) {
            return Optional.empty();
        }
        return Optional.of(new Claim(
                names.size() == 1 ? names.getFirst() : "a stream to " + new MacAddress(frame.destination()),
                !same.isEmpty()));
    }

    private Stream<Flow> to(Frame frame) {
        return byDestination.getOrDefault(frame.destination(), List.of()).stream();
    }
}
