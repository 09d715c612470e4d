package org.cep.bench.report;

import java.util.List;

/** Latency distributions that are drawn together. */
public record Plot(String title, List<Curve> curves) {}
