package org.cep.core.control;

import java.util.Optional;
import org.cep.core.alarm.Alarm;
import org.cep.core.alarm.Attack;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * One alarm from when it was raised. Times are by the CEP's clock.
 *
 * @param kind a label, since the authority may be of an earlier release
 * @param subject with the kind, this tells the alarm from the CEP's others
 * @param peer the other CEP that it is about, or empty
 */
public record Episode(
        String kind, String subject, String peer, String detail, long raisedNanos, Optional<Attack> attack) {
    public static Episode of(Alarm alarm, long raisedNanos) {
        return new Episode(
                alarm.kind().label(), alarm.subject(), alarm.peer(), alarm.detail(), raisedNanos, alarm.attack());
    }

    static Episode read(WireReader in) {
        return new Episode(
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.i64(),
                in.list(1, Episode::readAttack).stream().findFirst());
    }

    WireWriter write(WireWriter out) {
        return out.remark(kind)
                .remark(subject)
                .remark(peer)
                .remark(detail)
                .i64(raisedNanos)
                .list(attack.stream().toList(), Episode::write);
    }

    private static Attack readAttack(WireReader in) {
        return new Attack(
                in.list(Attack.MAX_LISTED, WireReader::text),
                in.list(Attack.MAX_LISTED, WireReader::text),
                in.i64(),
                in.i64(),
                in.i64(),
                in.i64());
    }

    private static void write(WireWriter out, Attack attack) {
        out.list(attack.sources(), WireWriter::remark)
                .list(attack.reasons(), WireWriter::remark)
                .i64(attack.frames())
                .i64(attack.delivered())
                .i64(attack.firstNanos())
                .i64(attack.lastNanos());
    }
}
