package org.cep.authority.server;

import org.cep.core.control.Health;

/**
 * What the serving authority knows of a CEP that has connected since it started.
 *
 * @param directorySerial the directory that the CEP last said that it holds
 * @param reportedNanos when its last report came, or else when it connected
 */
public record SessionState(
        long cepId, boolean connected, long directorySerial, Health health, long reportedNanos, Answer rollCall) {
    /** Whether a report has come on this connection. */
    public boolean hasReported() {
        return !health.equals(Health.UNKNOWN);
    }

    /** The outcome of the latest roll call. */
    public enum Answer {
        NOT_ASKED("has no roll-call key that this release knows"),
        IDENTIFIED("has proved that it holds its roll-call key"),
        WRONG("gave a wrong answer to the roll call"),
        SILENT("did not answer the roll call");

        private final String words;

        Answer(String words) {
            this.words = words;
        }

        /** What follows the CEP's name. */
        public String words() {
            return words;
        }
    }
}
