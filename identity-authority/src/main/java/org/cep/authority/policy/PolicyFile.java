package org.cep.authority.policy;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.scl.StreamType;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.directory.Names;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.core.wire.WireWriter;
import org.cep.host.yaml.Mapping;
import org.cep.host.yaml.Node;
import org.cep.host.yaml.Spelling;
import org.cep.host.yaml.Yaml;

/** The stream policy as YAML. Reading what was written gives the same streams. */
public final class PolicyFile {
    public static final int MAX_BYTES = 64 << 20;
    private static final int VERSION = 1;
    private static final int MAX_INLINE = 8;
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)[A-Za-z][\\w./$#-]*");
    private static final Map<String, StreamType> TYPES =
            Map.of("goose", StreamType.GOOSE, "sv", StreamType.SV, "smv", StreamType.SV);

    private PolicyFile() {}

    public static String write(List<StreamPolicy> streams) {
        StringBuilder yaml =
                new StringBuilder("version: " + VERSION + "\nstreams:" + (streams.isEmpty() ? " []\n" : "\n"));
        for (StreamPolicy stream : PolicyText.byName(streams)) {
            List<String> subscribers =
                    stream.subscribers().stream().map(PolicyFile::scalar).toList();
            List<String> lines = new ArrayList<>(List.of(
                    "name: " + scalar(stream.name()),
                    "type: " + StreamType.of(stream.address()).name().toLowerCase(Locale.ROOT),
                    "mac: '" + stream.address().destination() + "'",
                    "appid: " + PolicyText.appId(stream.address())));
            if (!stream.reference().isEmpty()) {
                lines.add("reference: " + scalar(stream.reference()));
            }
            lines.add("publisher: " + scalar(stream.publisher()));
            lines.add("subscribers:"
                    + (subscribers.size() > MAX_INLINE
                            ? "\n      - " + String.join("\n      - ", subscribers)
                            : " [" + String.join(", ", subscribers) + "]"));
            lines.add("stage: " + stream.stage());
            if (stream.pairwise()) {
                lines.add("pairwise: true");
            }
            if (!stream.algorithm().isEmpty()) {
                lines.add("algorithm: " + scalar(stream.algorithm()));
            }
            yaml.append("  - ").append(String.join("\n    ", lines)).append('\n');
        }
        return yaml.toString();
    }

    public static List<StreamPolicy> read(Path file) {
        Node root = Yaml.read(file, MAX_BYTES);
        root.peek("version").ifPresent(version -> version.integer(VERSION, VERSION));
        Mapping top = root.mapping("version", "streams");
        top.require("version");
        Map<String, Node> places = new HashMap<>();
        List<StreamPolicy> streams = new ArrayList<>();
        for (Node item : written(top.require("streams"), "streams")) {
            StreamPolicy stream = stream(item);
            Node first = places.putIfAbsent(stream.name(), item);
            if (first != null) {
                throw item.problem(
                        "the stream on line " + first.line() + " is already named " + Text.quote(stream.name()));
            }
            streams.add(stream);
        }
        for (List<StreamPolicy> sharing : EarlierStreams.byAddress(streams)) {
            if (!EarlierStreams.canBeToldApart(sharing)) {
                throw requireNonNull(places.get(sharing.getLast().name()))
                        .problem(
                                PolicyText.some(sharing.stream()
                                                .map(StreamPolicy::name)
                                                .toList())
                                        + " share an address and APPID, so each needs a 'reference' of its own: its gocbRef or svID");
            }
        }
        return streams;
    }

    private static StreamPolicy stream(Node item) {
        Mapping keys = item.mapping(
                "name",
                "type",
                "mac",
                "appid",
                "reference",
                "publisher",
                "subscribers",
                "stage",
                "pairwise",
                "algorithm");
        Node subscribers = keys.require("subscribers");
        if (subscribers.items().size() > StreamPolicy.MAX_SUBSCRIBERS) {
            throw subscribers.problem("a stream takes at most " + StreamPolicy.MAX_SUBSCRIBERS + " subscribers");
        }
        if (!subscribers.isList()
                && !subscribers.isEmpty()
                && subscribers.text().matches(".*[,; ].*")) {
            throw subscribers.problem("put several subscribers in [ ], with commas between them");
        }
        return new StreamPolicy(
                keys.require("name").as(name -> bounded(Text.printable(name))),
                new StreamAddress(
                        keys.require("type").oneOf("type", TYPES).etherType(),
                        keys.require("mac").as(MacAddress::parse),
                        appId(keys.require("appid"))),
                keys.get("reference")
                        .map(reference -> reference.as(_ -> bounded(reference.verbatim())))
                        .orElse(""),
                keys.require("publisher").as(Names::checkIed),
                written(subscribers, "subscribers").stream()
                        .map(ied -> ied.as(Names::checkIed))
                        .toList(),
                keys.get("stage")
                        .map(stage -> stage.oneOf("stage", List.of(Stage.values()), Stage::toString))
                        .orElse(Stage.ENFORCE),
                keys.get("pairwise").map(Node::flag).orElse(false),
                keys.get("algorithm")
                        .map(algorithm -> algorithm.as(PolicyFile::algorithm))
                        .orElse(""));
    }

    /** The table's spelling of a frame algorithm, or empty for "default", which leaves the choice to the publisher. */
    public static String algorithm(String typed) {
        List<String> names = Stream.concat(
                        Algorithms.standard().frames().stream().map(FrameAlgorithm::name), Stream.of("default"))
                .toList();
        String name = names.stream()
                .filter(known -> Spelling.same(known, typed))
                .findFirst()
                .orElseThrow(() ->
                        new Problem("unknown algorithm " + Text.quote(typed) + "; " + Spelling.suggest(typed, names)));
        return name.equals("default") ? "" : name;
    }

    /** A file that was cut short must not read as an empty list. */
    private static List<Node> written(Node list, String key) {
        if (list.isEmpty()) {
            throw list.problem("'" + key + "' has no value; write [] if there are none");
        }
        return list.items();
    }

    private static int appId(Node node) {
        String text = node.text();
        if (text.equalsIgnoreCase("any")) {
            return StreamAddress.ANY_APPID;
        }
        if (text.matches("\\p{XDigit}+") && !text.matches("0*\\d")) {
            throw node.problem(
                    "SCL writes an APPID in hexadecimal and YAML does not; for hexadecimal, write 0x" + text);
        }
        return (int) node.integer(0, 0xFFFF);
    }

    private static String bounded(String text) {
        new WireWriter().text(text);
        return text;
    }

    private static String scalar(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        return text.codePoints()
                .mapToObj(c -> c == '"' || c == '\\'
                        ? "\\" + (char) c
                        : c >= ' ' && c <= '~'
                                ? Character.toString(c)
                                : c <= 0xFFFF ? "\\u%04x".formatted(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
