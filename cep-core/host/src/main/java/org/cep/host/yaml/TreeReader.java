package org.cep.host.yaml;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Builds nodes from the streaming parser's tokens. */
final class TreeReader {
    private static final int MAX_DEPTH = 32;
    private static final int NODES_PER_MIB = 50_000;
    private static final String NO_ALIASES =
            "aliases (*name) are not supported; write the value out, or put it in quotes if the * is part of it";

    private final YAMLParser parser;
    private final String file;
    private final int maxNodes;
    private final @Nullable String lastKey;
    private boolean stopped;
    private int nodes;
    private int line = 1;

    private TreeReader(YAMLParser parser, String file, int maxNodes, @Nullable String lastKey) {
        this.lastKey = lastKey;
        this.maxNodes = maxNodes;
        this.parser = parser;
        this.file = file;
    }

    /** Reads to the end, or through the value of the top-level key {@code lastKey}. */
    static Node read(byte[] bytes, String file, int maxBytes, @Nullable String lastKey) {
        if (bytes.length > maxBytes) {
            throw new Place(file, 1).problem("the file is larger than the limit of " + (maxBytes >> 20) + " MiB");
        }
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(maxBytes + 1);
        try (YAMLParser parser =
                new YAMLFactory().rebuild().loaderOptions(options).build().createParser(new SourceText(bytes, file))) {
            return new TreeReader(parser, file, NODES_PER_MIB * (maxBytes >> 20), lastKey).document();
        } catch (IOException e) {
            throw new UncheckedIOException("bytes in memory cannot fail to be read", e);
        }
    }

    private Node document() throws IOException {
        try {
            Node root = Node.scalar(place(), "the file", "");
            while (next() != null) {
                Node document = value(place(), "the file", 0);
                if (!root.isEmpty() && !document.isEmpty()) {
                    throw document.problem("a second document starts here; remove the '---' before it");
                }
                root = document.isEmpty() ? root : document;
            }
            return root;
        } catch (JsonProcessingException e) {
            throw explain(e);
        }
    }

    private Node value(Place start, String label, int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw place().problem("settings are nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
        if (++nodes > maxNodes) {
            throw place().problem("the file holds more than the limit of " + maxNodes + " values");
        }
        if (parser.isCurrentAlias()) {
            throw place().problem(NO_ALIASES);
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                List<Node.Entry> entries = new ArrayList<>();
                while (next() == JsonToken.FIELD_NAME) {
                    Place key = place();
                    String name = parser.currentName();
                    next();
                    entries.add(new Node.Entry(key, name, value(key, Text.quote(name), depth + 1)));
                    stopped = depth == 0 && lastKey != null && Spelling.same(name, lastKey);
                }
                yield Node.mapping(start, label, entries);
            }
            case START_ARRAY -> {
                List<Node> items = new ArrayList<>();
                while (next() != JsonToken.END_ARRAY) {
                    items.add(value(place(), "an entry of " + label, depth + 1));
                }
                yield Node.list(start, label, items);
            }
            case VALUE_NULL -> Node.scalar(start, label, "");
            default -> scalar(start, label, parser.getText());
        };
    }

    private Node scalar(Place start, String label, String text) {
        if (!text.isEmpty() && "‘’“”„".indexOf(text.charAt(0)) >= 0) {
            throw place().problem(text.charAt(0) + " is a typographic quotation mark; use ' or \"");
        }
        return Node.scalar(text.isBlank() ? start : place(), label, text);
    }

    private @Nullable JsonToken next() throws IOException {
        JsonToken token = stopped ? null : parser.nextToken();
        if (token != null) {
            line = parser.currentTokenLocation().getLineNr();
            // To YAML, "! 22" is 22 with a tag: the opposite of what its writer meant.
            if (parser.getTypeId() != null) {
                throw place().problem("'!' starts a YAML tag, and tags are not supported; remove it or use quotes");
            }
        }
        return token;
    }

    private Place place() {
        return new Place(file, line);
    }

    private Problem explain(JsonProcessingException e) {
        if (!(e.getCause() instanceof MarkedYAMLException marked) || marked.getProblemMark() == null) {
            int at = e.getLocation() == null
                    ? line
                    : Math.max(line, e.getLocation().getLineNr());
            return new Place(file, at).problem("this is not a plain key or value; check its brackets, '*' and '!'");
        }
        String context = String.valueOf(marked.getContext());
        int found = marked.getProblemMark().getLine() + 1;
        int begun = marked.getContextMark() == null
                ? found
                : marked.getContextMark().getLine() + 1;
        if (context.contains("alias")) {
            return new Place(file, begun).problem(NO_ALIASES);
        }
        if (context.contains("simple key")) {
            return new Place(file, begun).problem("expected 'key: value', with a space after the colon");
        }
        if (context.contains("quoted scalar")) {
            return new Place(file, begun).problem("the quotation that starts here is broken: " + marked.getProblem());
        }
        if (context.contains("flow mapping") || context.contains("flow sequence")) {
            return new Place(file, begun)
                    .problem(
                            "the bracket that opens here lacks a comma or its end, or holds a value that needs quotes");
        }
        return new Place(file, found)
                .problem("this is not valid YAML (" + marked.getProblem()
                        + "); check the indentation, the space after each colon, and the quotes, here and just above");
    }
}
