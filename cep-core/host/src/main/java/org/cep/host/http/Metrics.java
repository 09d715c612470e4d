package org.cep.host.http;

/** Writes Prometheus's text format. Start a family with {@link #counter} or {@link #gauge}, then give its samples. */
public final class Metrics {
    private final StringBuilder text = new StringBuilder();
    private String family = "";

    /** By convention the name ends in {@code _total}. */
    public Metrics counter(String name, String help) {
        return family(name, "counter", help);
    }

    public Metrics gauge(String name, String help) {
        return family(name, "gauge", help);
    }

    /** Adds a sample to the latest family. Labels go name, value, name, value; no two samples may have the same. */
    public Metrics sample(Number value, String... labels) {
        text.append(family);
        for (int i = 0; i < labels.length; i += 2) {
            text.append(i == 0 ? '{' : ',').append(labels[i]).append("=\"");
            text.append(escaped(labels[i + 1]).replace("\"", "\\\"")).append('"');
        }
        text.append(labels.length == 0 ? " " : "} ");
        text.append(
                        value.doubleValue() == Double.POSITIVE_INFINITY
                                ? "+Inf"
                                : value.doubleValue() == Double.NEGATIVE_INFINITY ? "-Inf" : value)
                .append('\n');
        return this;
    }

    public Metrics sample(boolean value, String... labels) {
        return sample(value ? 1 : 0, labels);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private Metrics family(String name, String type, String help) {
        family = name;
        text.append("# HELP ").append(name).append(' ').append(escaped(help)).append('\n');
        text.append("# TYPE ").append(name).append(' ').append(type).append('\n');
        return this;
    }

    private static String escaped(String value) {
        return value.replace("\\", "\\\\").replace("\n", "\\n");
    }
}
