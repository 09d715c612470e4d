package org.cep.appliance.survey;

import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.bypass.FrameDescription;
import org.cep.core.bypass.Match;
import org.cep.core.bypass.Preset;
import org.cep.core.envelope.Envelope;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.SimulationFlag;
import org.cep.core.frame.StreamHeader;
import org.cep.host.capture.CapturedFrame;
import org.cep.host.cli.Table;

/** The devices, streams and other protocols in some traffic. Its memory is bounded, whatever the traffic. */
public final class Survey {
    /** Of each table. */
    public static final int MAX_ROWS = 1000;

    /** Of each list in a cell. */
    private static final int MAX_ITEMS = 6;

    private static final int MAX_SHOWN_NAME = 129;

    private record StreamId(
            MacAddress source, String type, String destination, String appId, String vlan, String name, String notes) {}

    private static final class Row {
        final NavigableSet<String> items = new TreeSet<>();
        final NavigableSet<String> addresses = new TreeSet<>();
        long frames;
        long firstNanos = Long.MAX_VALUE;
        long lastNanos;

        String rate() {
            return lastNanos <= firstNanos
                    ? "-"
                    : String.format(Locale.ROOT, "%.1f", (frames - 1) * 1e9 / (lastNanos - firstNanos));
        }
    }

    private final Map<MacAddress, Row> devices = new TreeMap<>();
    private final Map<StreamId, Row> streams = new LinkedHashMap<>();
    private final Map<String, Row> protocols = new TreeMap<>();
    private final Set<Preset> presets = EnumSet.noneOf(Preset.class);
    private final Map<Preset, NavigableSet<String>> routedTo = new EnumMap<>(Preset.class);
    private long frames;
    private long unlisted;
    private boolean destinationsUnknown;

    public void add(CapturedFrame captured) {
        frames++;
        if (captured.bytes().length < Frame.HEADER) {
            row(protocols, "shorter than an Ethernet header", captured);
            return;
        }
        destinationsUnknown |= captured.destinationGuessed();
        Frame frame = new Frame().wrap(captured.bytes(), captured.bytes().length);
        MacAddress source = new MacAddress(frame.source());
        String protocol = FrameDescription.protocol(frame);
        if (source.bits() != 0 && !MacAddress.isGroup(source.bits())) {
            Row device = row(devices, source, captured);
            note(device.items, protocol);
            FrameDescription.ipAddress(frame, Match.End.SOURCE).ifPresent(address -> note(device.addresses, address));
        }
        if (frame.isStream()) {
            row(streams, streamOf(frame, protocol, captured.destinationGuessed()), captured);
        } else {
            note(row(protocols, protocol + otherVersion(frame), captured).addresses, source.toString());
            FrameDescription.preset(frame).ifPresent(preset -> heard(preset, frame));
        }
    }

    public long frames() {
        return frames;
    }

    public List<MacAddress> devices() {
        return List.copyOf(devices.keySet());
    }

    /** The presets that match some of the frames. */
    public Set<Preset> presets() {
        return Collections.unmodifiableSet(presets);
    }

    /** The IP addresses that R-GOOSE and R-SV were sent to, up to {@link #MAX_ROWS} of each. */
    public Map<Preset, NavigableSet<String>> routedTo() {
        return Collections.unmodifiableMap(routedTo);
    }

    /** Tables for people; empty ones are left out. */
    public String report() {
        Table deviceTable = new Table("DEVICE", "FRAMES", "IP ADDRESSES", "SENDS");
        devices.forEach((address, row) -> deviceTable.row(address, row.frames, list(row.addresses), list(row.items)));
        Table streamTable = new Table("STREAM", "FROM", "TO", "APPID", "VLAN", "FRAMES", "PER SECOND", "NAME", "NOTES");
        streams.forEach((id, row) -> streamTable.row(
                id.type, id.source, id.destination, id.appId, id.vlan, row.frames, row.rate(), id.name, id.notes));
        Table protocolTable = new Table("PROTOCOL", "FRAMES", "FROM");
        protocols.forEach((name, row) -> protocolTable.row(name, row.frames, list(row.addresses)));
        return "Frames: " + frames + ". Devices: " + devices.size() + ". Streams: " + streams.size() + ".\n"
                + (unlisted == 0
                        ? ""
                        : "A table is full at " + MAX_ROWS + " rows; " + unlisted + " sightings are left out.\n")
                + (destinationsUnknown
                        ? "This capture was made on Linux's \"any\" interface, which records no destinations.\n"
                        : "")
                + Stream.of(deviceTable, streamTable, protocolTable)
                        .filter(table -> !table.isEmpty())
                        .map(table -> "\n" + table)
                        .collect(Collectors.joining());
    }

    private void heard(Preset preset, Frame frame) {
        presets.add(preset);
        if (preset == Preset.R_GOOSE || preset == Preset.R_SV) {
            NavigableSet<String> groups = routedTo.computeIfAbsent(preset, _ -> new TreeSet<>());
            FrameDescription.ipAddress(frame, Match.End.DESTINATION)
                    .filter(_ -> groups.size() < MAX_ROWS)
                    .ifPresent(groups::add);
        }
    }

    private static StreamId streamOf(Frame frame, String type, boolean destinationGuessed) {
        StreamHeader header = new StreamHeader().wrap(frame);
        StringJoiner notes = new StringJoiner(", ");
        if (header.simulated()) {
            notes.add("simulated");
        } else if (SimulationFlag.isInPdu(frame)) {
            notes.add("simulated (in the PDU only)");
        }
        if (new Envelope().wrap(frame)) {
            notes.add("sealed" + otherVersion(frame));
        }
        if (frame.hasHsrTag()) {
            notes.add("HSR tag");
        }
        String name = FrameDescription.streamName(frame).orElse("-");
        return new StreamId(
                new MacAddress(frame.source()),
                type,
                destinationGuessed ? "-" : new MacAddress(frame.destination()).toString(),
                header.appId() == Frame.ABSENT ? "-" : "0x%04x".formatted(header.appId()),
                frame.hasVlanTag() ? Integer.toString(frame.tagControl() & 0x0FFF) : "-",
                name.length() > MAX_SHOWN_NAME ? name.substring(0, MAX_SHOWN_NAME) + "..." : name,
                notes.toString());
    }

    private static String otherVersion(Frame frame) {
        Envelope envelope = new Envelope();
        return envelope.wrap(frame) && envelope.isOfOtherVersion() ? " (wire version " + envelope.version() + ")" : "";
    }

    /** Counts the frame in its row, which is a scrap one if the table is full. */
    private <K> Row row(Map<K, Row> table, K key, CapturedFrame captured) {
        boolean room = table.size() < MAX_ROWS || table.containsKey(key);
        unlisted += room ? 0 : 1;
        Row row = room ? table.computeIfAbsent(key, _ -> new Row()) : new Row();
        row.frames++;
        row.firstNanos = Math.min(row.firstNanos, captured.epochNanos());
        row.lastNanos = Math.max(row.lastNanos, captured.epochNanos());
        return row;
    }

    private static void note(Set<String> items, String item) {
        if (items.size() <= MAX_ITEMS) {
            items.add(item);
        }
    }

    private static String list(Set<String> items) {
        return items.isEmpty()
                ? "-"
                : items.stream().limit(MAX_ITEMS).collect(Collectors.joining(", "))
                        + (items.size() > MAX_ITEMS ? ", ..." : "");
    }
}
