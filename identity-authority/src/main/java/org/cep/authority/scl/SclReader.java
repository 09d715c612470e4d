package org.cep.authority.scl;

import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import javax.xml.stream.XMLStreamException;
import org.cep.authority.scl.Contents.Address;
import org.cep.authority.scl.Contents.Block;
import org.cep.authority.scl.Contents.BlockName;
import org.cep.authority.scl.Contents.Input;
import org.cep.authority.scl.Contents.Signal;
import org.cep.core.directory.Names;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Walks the Communication and IED sections once. */
final class SclReader {
    static final long MAX_BYTES = 1L << 30;
    static final int MAX_ITEMS = 5_000_000;
    private static final String PLAIN_XML =
            " (unpack an archive first, and save the file in the encoding that its first line names)";

    private final Elements xml;
    private final String template;
    private final Contents contents = new Contents();
    private final Map<Signal, Signal> signals = new HashMap<>();
    private final Map<BlockName, BlockName> sources = new HashMap<>();
    private final Map<String, String> iedNames = new HashMap<>();
    private int items;

    private SclReader(Elements xml, String template) {
        this.xml = xml;
        this.template = template;
    }

    /** @param template the name to give to the IED that an ICD file calls TEMPLATE */
    static Contents read(Path file, String template) throws IOException {
        String place = Text.printable(file.toString()) + ": ";
        if (Files.isDirectory(file)) {
            throw new Problem(place + "this is a folder; name the SCL file itself");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new Problem(place + "the file is larger than the limit of 1 GiB");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new SclReader(new Elements(in), template).document();
        } catch (XMLStreamException e) {
            int line = e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNumber());
            String cause = String.valueOf(e.getMessage()).replaceFirst("(?s)^.*?Message: ", "");
            String advice = line == 1 || e.getNestedException() instanceof CharConversionException ? PLAIN_XML : "";
            throw new Problem(
                    place + "line " + line + ": this is not well-formed XML: " + Text.printable(cause) + advice, e);
        } catch (Problem e) {
            throw new Problem(place + e.getMessage(), e);
        }
    }

    private Contents document() throws XMLStreamException {
        xml.children(section -> {
            switch (section) {
                case "Communication" -> xml.children("SubNetwork", _ -> subnetwork());
                case "IED" -> ied();
                default -> {}
            }
        });
        xml.finish();
        return contents;
    }

    private void subnetwork() throws XMLStreamException {
        String subnetwork = xml.attribute("name");
        contents.subnetworks.add(subnetwork);
        xml.children("ConnectedAP", _ -> {
            String ied = iedName(xml.attribute("iedName"));
            xml.children(name -> {
                if (name.equals("GSE") || name.equals("SMV")) {
                    address(subnetwork, ied, name.equals("GSE") ? StreamType.GOOSE : StreamType.SV);
                }
            });
        });
    }

    private void address(String subnetwork, String ied, StreamType type) throws XMLStreamException {
        int line = count();
        BlockName block = new BlockName(ied, xml.attribute("ldInst"), xml.attribute("cbName"));
        Map<String, String> parts = new HashMap<>();
        xml.children(name -> {
            switch (name) {
                case "Address" ->
                    xml.children("P", _ -> parts.put(xml.attribute("type").toUpperCase(Locale.ROOT), xml.text()));
                case "MaxTime" -> parts.put(name, xml.text());
                default -> {}
            }
        });
        contents.addresses.add(new Address(
                line,
                subnetwork,
                block,
                type,
                parts.getOrDefault("MAC-ADDRESS", ""),
                parts.getOrDefault("APPID", ""),
                parts.getOrDefault("VLAN-ID", ""),
                parts.getOrDefault("MaxTime", "")));
    }

    private void ied() throws XMLStreamException {
        String ied = iedName(xml.attribute("name"));
        count();
        if (!contents.ieds.add(ied)) {
            throw xml.problem("a second IED is named " + Text.quote(ied));
        }
        xml.children(
                "AccessPoint",
                _ -> xml.children(name -> {
                    switch (name) {
                        case "Server" -> xml.children("LDevice", _ -> logicalDevice(ied));
                        // A pure client has logical nodes and no server.
                        case "LN" -> logicalNode(ied);
                        default -> {}
                    }
                }));
    }

    private void logicalDevice(String ied) throws XMLStreamException {
        String ld = xml.attribute("inst");
        String ldName = xml.attribute("ldName").isEmpty() ? ied + ld : xml.attribute("ldName");
        xml.children(node -> {
            if (node.equals("LN0")) {
                nodeZero(ied, ld, ldName);
            } else if (node.equals("LN")) {
                logicalNode(ied);
            }
        });
    }

    private void logicalNode(String ied) throws XMLStreamException {
        String lnClass = xml.attribute("lnClass");
        boolean supervises = lnClass.equalsIgnoreCase("LGOS") || lnClass.equalsIgnoreCase("LSVS");
        xml.children(name -> {
            if (name.equals("Inputs")) {
                inputs(ied);
            } else if (supervises && name.equals("DOI") && xml.attribute("name").matches("(?i)(Go|Sv)CBRef")) {
                xml.children("DAI", _ -> supervised(ied));
            }
        });
    }

    /** A spare LGOS or LSVS has an empty value, and @ stands for the IED itself. */
    private void supervised(String subscriber) throws XMLStreamException {
        if (xml.attribute("name").equalsIgnoreCase("setSrcRef")) {
            xml.children("Val", _ -> {
                int line = count();
                String reference = xml.text();
                if (!reference.isEmpty() && !reference.startsWith("@")) {
                    contents.iedsWithInputs.add(subscriber);
                    contents.inputs.add(Input.supervision(line, subscriber, reference));
                }
            });
        }
    }

    private void nodeZero(String ied, String ld, String ldName) throws XMLStreamException {
        // A block and its data set share a list, so either may come first.
        Map<String, List<Signal>> dataSets = new HashMap<>();
        xml.children(name -> {
            switch (name) {
                case "DataSet" -> {
                    List<Signal> members = dataSets.computeIfAbsent(xml.attribute("name"), _ -> new ArrayList<>());
                    xml.children("FCDA", _ -> members.add(signal(ld)));
                }
                case "GSEControl" -> block(ied, ld, ldName, StreamType.GOOSE, dataSets);
                case "SampledValueControl" -> block(ied, ld, ldName, StreamType.SV, dataSets);
                case "Inputs" -> inputs(ied);
                default -> {}
            }
        });
    }

    private void block(String ied, String ld, String ldName, StreamType type, Map<String, List<Signal>> dataSets)
            throws XMLStreamException {
        count();
        BlockName name = new BlockName(ied, ld, xml.attribute("name"));
        String reference = type == StreamType.GOOSE ? ldName + "/LLN0$GO$" + name.name() : xml.attribute("smvID");
        String dataSet = xml.attribute("datSet");
        String kind = xml.attribute("type");
        var sampling =
                new Contents.Sampling(xml.attribute("smpRate"), xml.attribute("smpMod"), xml.attribute("nofASDU"));
        StringBuilder protocol = new StringBuilder();
        xml.children(child -> {
            if (child.equals("Protocol") && protocol.isEmpty()) {
                protocol.append(xml.text());
            } else if (child.equals("IEDName")) {
                int line = count();
                String subscriber = iedName(xml.text());
                if (!subscriber.isEmpty()) {
                    contents.inputs.add(Input.listed(line, subscriber, name));
                }
            }
        });
        contents.blocks.put(
                name,
                new Block(
                        name,
                        type,
                        Carriage.of(dataSet, kind, protocol.toString()),
                        ldName,
                        reference,
                        sampling,
                        dataSets.computeIfAbsent(dataSet, _ -> new ArrayList<>())));
    }

    private void inputs(String subscriber) throws XMLStreamException {
        xml.children("ExtRef", _ -> {
            contents.iedsWithInputs.add(subscriber);
            String publisher = iedName(xml.attribute("iedName"));
            String service = xml.attribute("serviceType").toUpperCase(Locale.ROOT);
            // Edition 2.1 writes @ for the IED itself.
            if (publisher.isEmpty()
                    || publisher.equals("@")
                    || publisher.equals(subscriber)
                    || service.equals("POLL")
                    || service.equals("REPORT")) {
                return;
            }
            String ld = xml.attribute("srcLDInst").isEmpty() ? xml.attribute("ldInst") : xml.attribute("srcLDInst");
            BlockName source = sources.computeIfAbsent(
                    new BlockName(publisher, ld, xml.attribute("srcCBName")), Function.identity());
            StreamType type = service.equals("GOOSE") ? StreamType.GOOSE : service.equals("SMV") ? StreamType.SV : null;
            contents.inputs.add(new Input(xml.line(), subscriber, source, type, signal(ld), ""));
        });
    }

    private Signal signal(String defaultLd) {
        count();
        String ld = xml.attribute("ldInst").isEmpty() ? defaultLd : xml.attribute("ldInst");
        String node = ld + "/" + xml.attribute("prefix") + xml.attribute("lnClass") + xml.attribute("lnInst");
        String attribute = xml.attribute("daName");
        String path = attribute.isEmpty() ? xml.attribute("doName") : xml.attribute("doName") + "." + attribute;
        return signals.computeIfAbsent(new Signal(node, path), _ -> new Signal(node.intern(), path.intern()));
    }

    private String iedName(String written) {
        try {
            return written.isEmpty()
                    ? ""
                    : written.equals(Station.TEMPLATE) ? template : iedNames.computeIfAbsent(written, Names::checkIed);
        } catch (Problem e) {
            throw xml.problem(String.valueOf(e.getMessage()));
        }
    }

    /** Returns the line. */
    private int count() {
        if (++items > MAX_ITEMS) {
            throw xml.problem(
                    "the file holds more than the limit of " + MAX_ITEMS + " addresses, inputs and data set members");
        }
        return xml.line();
    }
}
