package org.cep.core.meter;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.cep.core.directory.StreamAddress;
import org.cep.core.envelope.Drop;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.table.StreamRow;

/**
 * One stream at one moment, as this CEP's device sends or gets it.
 *
 * @param entry its place in the policy, if it has one
 * @param source that of the last frame that passed
 * @param sealed whether that frame had an envelope on the bus
 * @param inKernel whether that frame took the kernel path
 * @param quietNanos the time since that frame
 * @param lost whether it is known to be due, and missing
 */
public record Flow(
        String name,
        boolean sending,
        StreamAddress address,
        Optional<StreamRow> entry,
        Optional<MacAddress> source,
        boolean sealed,
        boolean inKernel,
        long frames,
        double framesPerSecond,
        OptionalLong quietNanos,
        Optional<LastDrop> lastDrop,
        State state,
        boolean lost) {

    /** Whether frames pass. */
    public enum State {
        FLOWING,
        SILENT,
        /** No frame has passed since this CEP started. */
        UNSEEN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The latest dropped frame that looked like one of the stream's. Its source is only what it claimed. */
    public record LastDrop(Drop reason, MacAddress source, long agoNanos) {}

    /** A recent drop that came after the last frame that passed, if the stream is not flowing. */
    public Optional<LastDrop> stoppedBy() {
        return lastDrop.filter(drop -> state != State.FLOWING
                && drop.agoNanos < Math.min(SilenceLimits.PATIENCE_NANOS, quietNanos.orElse(Long.MAX_VALUE)));
    }

    public String type() {
        return address.etherType() == EtherType.GOOSE ? "goose" : "sv";
    }
}
