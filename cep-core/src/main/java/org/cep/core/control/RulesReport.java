package org.cep.core.control;

import java.util.List;
import org.cep.core.directory.RulesText;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What the authority must know of a CEP to foresee what central rules would do there.
 *
 * @param version that of the central rules in force
 * @param refusing whether it has refused later ones
 * @param takesBypass whether its file lets central bypass rules in
 * @param fileRules the number of rules in its file
 * @param fileKeys the keys under {@code protection} that its file sets
 * @param unfit the frame algorithms that its processor cannot run safely
 * @param used the central rules that have taken a frame since the CEP started
 */
public record RulesReport(
        String version,
        boolean refusing,
        boolean takesBypass,
        int fileRules,
        List<String> fileKeys,
        List<String> unfit,
        List<String> used) {
    /** Of a CEP with a plain file and no central rules. */
    public static final RulesReport PLAIN =
            new RulesReport(RulesText.NONE.version(), false, true, 0, List.of(), List.of(), List.of());

    private static final int MAX_NAMES = 64;

    static RulesReport read(WireReader in) {
        return new RulesReport(
                in.text(),
                in.u8() != 0,
                in.u8() != 0,
                in.i32(),
                in.list(MAX_NAMES, WireReader::text),
                in.list(MAX_NAMES, WireReader::text),
                in.list(Health.MAX_ITEMS, WireReader::text));
    }

    WireWriter write(WireWriter out) {
        return out.text(version)
                .u8(refusing ? 1 : 0)
                .u8(takesBypass ? 1 : 0)
                .i32(fileRules)
                .list(fileKeys, WireWriter::text)
                .list(unfit, WireWriter::text)
                .list(used, WireWriter::remark);
    }
}
