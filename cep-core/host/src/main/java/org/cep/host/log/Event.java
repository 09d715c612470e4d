package org.cep.host.log;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.core.wire.Text;

/**
 * Something that a security monitor should hear of.
 *
 * @param type a fixed word such as {@code alarm-raised}, never text from outside: each type has its own rate limit
 * @param fields the particulars; numbers and booleans stay so, and anything else becomes its text
 */
public record Event(Severity severity, String type, String message, Map<String, ?> fields) {
    private static final int VERSION = 1;
    private static final int MAX_TEXT = 600;
    private static final Pattern WORD = Pattern.compile("[a-z-]{1,32}");
    private static final JsonFactory JSON =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    /** With the codes of RFC 5424, section 6.2.1. */
    public enum Severity {
        ERROR(3),
        WARNING(4),
        NOTICE(5),
        INFO(6);

        final int code;

        Severity(int code) {
            this.code = code;
        }
    }

    public Event {
        if (!WORD.matcher(type).matches()) {
            throw new IllegalArgumentException("not an event type: " + Text.quote(type));
        }
    }

    /** The type, and the kind or reason if there is one, as in {@code alarm-raised.port-down}. Releases keep it. */
    String id() {
        return Stream.concat(
                        Stream.of(type),
                        Stream.of("kind", "reason")
                                .filter(fields::containsKey)
                                .map(name -> String.valueOf(fields.get(name)))
                                .filter(WORD.asMatchPredicate())
                                .limit(1))
                .collect(Collectors.joining("."));
    }

    /** One line of ASCII. {@code missed} counts the events before this one that were not written. */
    String json(String time, String program, String source, long sequence, long missed) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            out.writeStartObject();
            out.writeNumberField("version", VERSION);
            out.writeStringField("time", time);
            out.writeStringField("program", program);
            out.writeStringField("source", cut(source));
            out.writeStringField("severity", severity.name().toLowerCase(Locale.ROOT));
            out.writeStringField("type", type);
            out.writeStringField("id", id());
            out.writeStringField("message", cut(message));
            out.writeObjectFieldStart("fields");
            for (var field : new TreeMap<>(fields).entrySet()) {
                switch (field.getValue()) {
                    case Number number -> out.writeNumberField(field.getKey(), number.longValue());
                    case Boolean flag -> out.writeBooleanField(field.getKey(), flag);
                    case Object other -> out.writeStringField(field.getKey(), cut(other.toString()));
                }
            }
            out.writeEndObject();
            out.writeNumberField("sequence", sequence);
            out.writeNumberField("missed", missed);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String cut(String text) {
        return Text.printable(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text);
    }
}
