package org.cep.authority.history;

import java.time.Instant;
import java.util.List;
import org.cep.core.wire.Bytes;
import org.cep.host.capture.PcapngWriter;

/**
 * A frame of an attack.
 *
 * @param alarm the id of the attack's alarm
 * @param frame its first bytes, of {@code length} in all
 */
public record AttackSample(long alarm, Instant time, String reason, int length, Bytes frame) {
    /** A pcapng file in which each frame's comment says why it was refused. */
    public static byte[] pcapng(AlarmRecord alarm, List<AttackSample> samples) {
        PcapngWriter file = new PcapngWriter();
        for (AttackSample sample : samples) {
            file.add(
                    sample.time,
                    sample.frame.array(),
                    sample.length,
                    "alarm " + alarm.id() + " at " + alarm.cep() + ": claims to be " + alarm.subject() + "; "
                            + sample.reason);
        }
        return file.toArray();
    }
}
