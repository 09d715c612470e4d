package org.cep.appliance.status;

import java.util.Comparator;
import java.util.Optional;
import org.cep.core.alarm.Alarm;
import org.cep.core.directory.StreamAddress;
import org.cep.core.envelope.Drop;
import org.cep.core.meter.Flow;

/**
 * A stream as the operator sees it.
 *
 * @param algorithm what protects it now, or empty
 * @param trouble why it is not flowing, or empty
 * @param stoppedBy the reason, if the trouble is that its frames are dropped
 * @param publisher the CEP from which it should come, revoked or not, or empty
 */
public record StreamStatus(Flow flow, String algorithm, String trouble, Optional<Drop> stoppedBy, String publisher) {
    /** Lost streams come first, and last those that are only names on dropped frames. */
    static final Comparator<StreamStatus> URGENT_FIRST = Comparator.<StreamStatus, Boolean>comparing(
                    stream -> !stream.flow.lost())
            .thenComparing(StreamStatus::isStray)
            .thenComparing(stream -> stream.trouble.isEmpty())
            .thenComparing(stream -> stream.flow.name())
            .thenComparing(StreamStatus::direction);

    /** Whether nothing but dropped frames speaks for it. Anyone can make such a stream up. */
    public boolean isStray() {
        return flow.frames() == 0
                && flow.entry()
                        .filter(entry -> flow.sending() ? entry.route() != null : entry.subscribed())
                        .isEmpty();
    }

    /** Out to the bus, or in to the device. */
    public String direction() {
        return flow.sending() ? "out" : "in";
    }

    /** Such as {@code 0x4000}, or {@code any}. */
    String appId() {
        int appId = flow.address().appId();
        return appId == StreamAddress.ANY_APPID ? "any" : "0x%04x".formatted(appId);
    }

    Optional<Alarm> alarm() {
        return flow.lost()
                ? Optional.of(new Alarm(
                                Alarm.Kind.STREAM_SILENT,
                                flow.name() + " does not reach the " + (flow.sending() ? "bus" : "device"))
                        .about(flow.name(), publisher))
                : Optional.empty();
    }
}
