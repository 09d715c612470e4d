package org.cep.bench.speed;

import java.util.List;
import org.cep.bench.report.Section;

/**
 * What a benchmark found.
 *
 * @param notes what applies to every section
 */
public record Findings(List<String> notes, List<Section> sections) {}
