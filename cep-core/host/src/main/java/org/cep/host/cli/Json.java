package org.cep.host.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Jackson's nodes without its {@code ObjectMapper}, whose classes are slow to load and too large for a CEP's memory. */
public final class Json {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private Json() {}

    /** An object with its members in this order: name, value, name, value. What JSON has no type for becomes text. */
    public static ObjectNode object(@Nullable Object... members) {
        ObjectNode object = NODES.objectNode();
        for (int i = 0; i < members.length; i += 2) {
            object.set(String.valueOf(members[i]), node(members[i + 1]));
        }
        return object;
    }

    public static String write(Object value) {
        StringWriter text = new StringWriter();
        try (JsonParser tokens = node(value).traverse();
                JsonGenerator out = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
            tokens.nextToken();
            out.copyCurrentStructure(tokens);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static JsonNode node(@Nullable Object value) {
        return switch (value) {
            case null -> NODES.nullNode();
            case JsonNode node -> node;
            case Boolean flag -> NODES.booleanNode(flag);
            case Double number -> Double.isFinite(number) ? NODES.numberNode(number) : NODES.nullNode();
            case Number number -> NODES.numberNode(new BigDecimal(number.toString()));
            case Collection<?> items ->
                NODES.arrayNode().addAll(items.stream().map(Json::node).toList());
            case Map<?, ?> members -> {
                ObjectNode object = NODES.objectNode();
                members.forEach((name, member) -> object.set(String.valueOf(name), node(member)));
                yield object;
            }
            default -> NODES.textNode(value.toString());
        };
    }
}
