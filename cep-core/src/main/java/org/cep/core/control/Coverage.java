package org.cep.core.control;

import java.util.List;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * How far a CEP's protection goes.
 *
 * @param spared the frames that only the stage has let through, by reason, since it started
 * @param keyAgeMillis the age of its oldest traffic key, or -1 if it has none
 * @param unprotected in words, each rule or exception that lets plain frames cross
 */
public record Coverage(List<Health.Count> spared, long keyAgeMillis, List<String> unprotected, RulesReport rules) {
    public static final Coverage UNKNOWN = new Coverage(List.of(), -1, List.of(), RulesReport.PLAIN);

    public Coverage {
        unprotected = unprotected.stream().limit(Health.MAX_ITEMS).toList();
    }

    static Coverage read(WireReader in) {
        return new Coverage(
                in.list(Health.MAX_ITEMS, item -> new Health.Count(item.text(), item.i64())),
                in.i64(),
                in.list(Health.MAX_ITEMS, WireReader::text),
                RulesReport.read(in));
    }

    WireWriter write(WireWriter out) {
        out.list(spared, (item, count) -> item.remark(count.reason()).i64(count.frames()))
                .i64(keyAgeMillis)
                .list(unprotected, WireWriter::remark);
        return rules.write(out);
    }
}
