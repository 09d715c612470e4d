package org.cep.authority.scl;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.cep.authority.scl.Contents.Address;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.yaml.Spelling;
import org.jspecify.annotations.Nullable;

/**
 * The streams that an SCL file describes.
 *
 * @param subscribers by stream name, also of blocks that the file names but gives no address here
 * @param unsent the blocks, by stream name, that the file shows never to send on layer 2
 * @param declarations those of the earlier files and this one
 * @param iedsWithInputs the IEDs whose own subscriptions are in the file; a partial file has only outlines of the others
 */
public record Station(
        List<SclStream> streams,
        Map<String, List<String>> subscribers,
        Set<String> unsent,
        Declarations declarations,
        Set<String> ieds,
        Set<String> iedsWithInputs,
        List<String> warnings) {
    /** What an ICD file calls its IED. */
    public static final String TEMPLATE = "TEMPLATE";

    private static final Pattern HEX = Pattern.compile("(?i)(?:0x)?0*(\\p{XDigit}{1,4})");
    private static final Pattern SHORT_OCTETS = Pattern.compile("\\p{XDigit}{1,2}(?:[-: ]\\p{XDigit}{1,2}){5}");

    /**
     * Reads a file of any edition and kind.
     *
     * @param subnetworks the only ones to take addresses from, or none for all
     * @param template the name to give to an IED that is called {@link #TEMPLATE}
     */
    public static Station read(Path file, List<String> subnetworks, String template) throws IOException {
        return read(file, subnetworks, template, Declarations.NONE, List.of());
    }

    /** Reads a file that adds to earlier ones, and to the policy as it is. */
    public static Station read(
            Path file, List<String> subnetworks, String template, Declarations earlier, List<StreamPolicy> policy)
            throws IOException {
        Contents contents = SclReader.read(file, template);
        Set<String> chosen = choose(contents.subnetworks, subnetworks);
        Declarations all = earlier.with(contents, chosen);
        Map<BlockName, Block> blocks = new HashMap<>(contents.blocks);
        blocks.putAll(all.blocks);
        Subscriptions subscriptions = new Subscriptions(contents, all.known(policy, contents.blockNames()), all.inputs);
        List<String> warnings = new ArrayList<>();
        List<SclStream> streams = new ArrayList<>();
        for (Address address : contents.addresses) {
            if (chosen.contains(address.subnetwork())) {
                Consumer<String> warn =
                        text -> warnings.add("line " + address.line() + ": " + address.block() + " " + text);
                List<String> subscribers =
                        List.copyOf(subscriptions.subscribers().getOrDefault(address.block(), new TreeSet<>()));
                join(address, blocks.get(address.block()), contents, subscribers, warn)
                        .ifPresent(streams::add);
            }
        }
        Set<BlockName> addressed =
                contents.addresses.stream().map(Address::block).collect(Collectors.toSet());
        contents.blocks.values().stream()
                .filter(block -> !addressed.contains(block.name()))
                .forEach(block -> warnings.add(block.name() + " "
                        + (block.carriage() == Carriage.ROUTED
                                ? block.carriage().warning
                                : "has no address in the Communication section")));
        Set<String> unsent = contents.blocks.values().stream()
                .filter(block -> block.carriage() != Carriage.LAYER_2)
                .map(block -> block.name().toString())
                .collect(Collectors.toSet());
        Map<String, List<String>> byStream = new LinkedHashMap<>();
        subscriptions.subscribers().forEach((block, ieds) -> byStream.put(block.toString(), List.copyOf(ieds)));

        warnings.addAll(subscriptions.warnings());
        contents.inputs.stream()
                .map(Contents.Input::subscriber)
                .distinct()
                .filter(ied -> !contents.ieds.contains(ied))
                .forEach(ied -> warnings.add(ied + " is listed as a subscriber, but the file has no such IED"));
        return new Station(
                streams,
                byStream,
                unsent,
                all,
                contents.ieds,
                contents.iedsWithInputs,
                warnings.stream().map(Text::printable).toList());
    }

    /** The name of the block behind a stream of the policy, which is the same for each of its addresses. */
    public static String blockOf(StreamPolicy stream) {
        return BlockName.ofStream(stream.name()).map(BlockName::toString).orElse(stream.name());
    }

    private static Set<String> choose(Set<String> present, List<String> typed) {
        Set<String> chosen = new HashSet<>();
        for (String name : typed) {
            chosen.add(
                    present.contains(name)
                            ? name
                            : present.stream()
                                    .filter(name::equalsIgnoreCase)
                                    .findFirst()
                                    .orElseThrow(() ->
                                            new Problem(Text.printable("the file has no subnetwork " + Text.quote(name)
                                                    + (present.isEmpty()
                                                            ? ""
                                                            : "; " + Spelling.suggest(name, List.copyOf(present)))))));
        }
        return typed.isEmpty() ? present : chosen;
    }

    private static Optional<SclStream> join(
            Address address,
            @Nullable Block block,
            Contents contents,
            List<String> subscribers,
            Consumer<String> warn) {
        if (block != null && block.type() == address.type() && block.carriage() != Carriage.LAYER_2) {
            warn.accept(block.carriage().warning);
            return Optional.empty();
        }
        BlockName name = address.block();
        Optional<MacAddress> mac = mac(address.mac());
        if (mac.isEmpty() || name.ied().isEmpty()) {
            warn.accept((mac.isPresent()
                            ? "belongs to no IED"
                            : address.mac().isEmpty()
                                    ? "has no MAC address"
                                    : "has " + Text.quote(address.mac()) + " for a MAC address")
                    + ", so it is left out");
            return Optional.empty();
        }

        String reference = address.type() == StreamType.GOOSE ? name.gocbRef() : "";
        if (block == null || block.type() != address.type()) {
            warn.accept("has an address, but the file lacks "
                    + (contents.ieds.contains(name.ied()) ? "that control block" : "that IED")
                    + ", so some subscribers may be missing");
        } else {
            reference = block.reference();
        }
        Integer appId = hex(address.appId(), 0xFFFF);
        Integer vlan = hex(address.vlan(), 0xFFF);
        if (appId == null) {
            warn.accept((address.appId().isEmpty()
                            ? "has no APPID"
                            : "has " + Text.quote(address.appId()) + " for an APPID")
                    + ", so any APPID will match");
        }
        if (vlan == null && !address.vlan().isEmpty()) {
            warn.accept("has " + Text.quote(address.vlan()) + " for a VLAN-ID, which is hexadecimal up to FFF");
        }
        return Optional.of(new SclStream(
                name.ied(),
                name.ld(),
                name.name(),
                address.type(),
                mac.get(),
                appId,
                vlan,
                reference,
                subscribers,
                block == null || block.type() != address.type() ? Optional.empty() : StreamRate.of(address, block)));
    }

    private static Optional<MacAddress> mac(String text) {
        try {
            return Optional.of(MacAddress.parse(
                    SHORT_OCTETS.matcher(text).matches()
                            ? text.replaceAll("\\b(\\p{XDigit})\\b", "0$1").replace(' ', '-')
                            : text));
        } catch (Problem placeholder) {
            return Optional.empty();
        }
    }

    private static @Nullable Integer hex(String text, int max) {
        Matcher digits = HEX.matcher(text);
        return digits.matches() && Integer.parseInt(digits.group(1), 16) <= max
                ? Integer.valueOf(digits.group(1), 16)
                : null;
    }
}
