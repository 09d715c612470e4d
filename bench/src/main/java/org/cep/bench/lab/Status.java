package org.cep.bench.lab;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** What "cep status --json" printed. */
public record Status(JsonNode json) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Status parse(String name, Invocation.Result result) {
        try {
            JsonNode json = JSON.readTree(result.output());
            if (!json.has("dropped")) {
                throw new Problem("the CEP " + name + " gave no status: " + result.errors());
            }
            return new Status(json);
        } catch (JsonProcessingException e) {
            throw new Problem("the status of the CEP " + name + " is not JSON: " + Text.quote(result.output()), e);
        }
    }

    public boolean ready() {
        return json.path("ready").asBoolean();
    }

    public boolean offload() {
        return json.path("offload").asBoolean();
    }

    public String whyNoOffload() {
        return json.path("whyNoOffload").asText();
    }

    public long rekeys() {
        return json.path("rekeys").asLong();
    }

    /** A counter such as sealed or opened. */
    public long frames(String counter) {
        return json.required("frames").required(counter).asLong();
    }

    /** Counts by reason, leaving out those at zero. */
    public SortedMap<String, Long> dropped() {
        SortedMap<String, Long> counts = new TreeMap<>();
        json.path("dropped")
                .properties()
                .forEach(reason -> counts.put(reason.getKey(), reason.getValue().asLong()));
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    /** As {@link #dropped}, for the time since an earlier status of the same process. */
    public SortedMap<String, Long> droppedSince(Status earlier) {
        SortedMap<String, Long> counts = dropped();
        earlier.dropped().forEach((reason, count) -> counts.merge(reason, -count, Long::sum));
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    /** The kinds of the alarms that are raised. */
    public List<String> alarms() {
        return json.path("alarms")
                .valueStream()
                .map(alarm -> alarm.path("kind").asText())
                .toList();
    }
}
