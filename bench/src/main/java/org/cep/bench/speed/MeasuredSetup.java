package org.cep.bench.speed;

import org.cep.bench.lab.DataPath;
import org.cep.bench.report.Row;
import org.cep.core.crypto.FrameAlgorithm;

/**
 * What one row of a table measured.
 *
 * @param path a CEP's path, or a rival's name
 */
record MeasuredSetup(String path, String algorithm) {
    static MeasuredSetup of(DataPath path, FrameAlgorithm algorithm) {
        String inJava = path == DataPath.KERNEL ? "handed to " + path.capture() : path.toString();
        return new MeasuredSetup(path.runsInKernel(algorithm) ? "kernel path" : inJava, algorithm.name());
    }

    Row row() {
        return new Row().text("path", "Path", path).text("algorithm", "Algorithm", algorithm);
    }

    @Override
    public String toString() {
        return algorithm.equals("none") ? path : path + ", " + algorithm;
    }
}
