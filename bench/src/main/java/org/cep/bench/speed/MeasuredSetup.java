package org.cep.bench.speed;

import org.cep.bench.report.Row;

/**
 * What one row of a table measured.
 *
 * @param path a CEP's capture path, or a rival's name
 */
record MeasuredSetup(String path, String algorithm) {
    Row row() {
        return new Row().text("path", "Path", path).text("algorithm", "Algorithm", algorithm);
    }

    @Override
    public String toString() {
        return algorithm.equals("none") ? path : path + ", " + algorithm;
    }
}
