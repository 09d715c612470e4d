package org.cep.bench.report;

import java.util.List;

/**
 * One run of one benchmark, as its JSON file holds it. Within a version, fields are only ever added.
 *
 * @param started an ISO 8601 instant
 * @param notes what applies to the whole run, such as a peer that was left out
 */
public record Results(
        int version,
        String benchmark,
        String started,
        List<String> commandLine,
        Machine machine,
        List<String> notes,
        List<Section> sections) {
    public static final int VERSION = 1;
}
