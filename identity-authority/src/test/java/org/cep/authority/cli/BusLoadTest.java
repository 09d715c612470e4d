package org.cep.authority.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.cep.core.envelope.Envelope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BusLoadTest {
    @TempDir
    Path folder;

    @Test
    void importShowsEachPublishersLoad() throws IOException {
        String members = "<FCDA ldInst='MU' lnClass='TCTR' doName='Amp'/>".repeat(8);
        Path file = Files.writeString(folder.resolve("bay.scd"), """
                <SCL xmlns="http://www.iec.ch/61850/2003/SCL"><Communication><SubNetwork name="bus">
                  <ConnectedAP iedName="M"><SMV ldInst="MU" cbName="S"><Address>
                    <P type="MAC-Address">01-0C-CD-04-00-01</P><P type="APPID">4001</P></Address></SMV></ConnectedAP>
                  <ConnectedAP iedName="R"><GSE ldInst="P" cbName="G"><Address>
                    <P type="MAC-Address">01-0C-CD-01-00-01</P><P type="APPID">1</P></Address><MaxTime>2000</MaxTime></GSE></ConnectedAP>
                </SubNetwork></Communication>
                <IED name="M"><AccessPoint><Server><LDevice inst="MU"><LN0><DataSet name="D">%s</DataSet>
                  <SampledValueControl name="S" datSet="D" smvID="4001" smpRate="80" nofASDU="1"><IEDName>R</IEDName></SampledValueControl>
                </LN0></LDevice></Server></AccessPoint></IED>
                <IED name="R"><AccessPoint><Server><LDevice inst="P"><LN0><GSEControl name="G" datSet="D"/></LN0></LDevice></Server></AccessPoint></IED>
                </SCL>""".formatted(members));
        int added = Envelope.overhead(1, true);
        // Frames of 9-2LE with this svID have 120 bytes, and take 24 more on the wire.
        String samples =
                String.format(Locale.ROOT, "M 1 1 %d 4800.0 5529.6 %.1f", added, 4800 * (144 + added) * 8 / 1000.0);

        for (String output : List.of(
                Operator.run("import-scl", file, "--dry-run").output(),
                operator().does("import-scl", file).output())) {
            assertThat(output.replaceAll(" +", " ")).contains(samples, "R 1 0 " + Envelope.overhead(0, true) + " 0.5 ");
        }
    }

    @Test
    void moreThan32SubscribersShareTagsUnlessPairwise() throws IOException {
        Operator operator = operator();
        assertThat(apply(operator, 32, false).errors()).doesNotContain("share");

        Operator.Outcome shared = apply(operator, 40, false);
        assertThat(shared.errors()).contains("trip has 40 subscribers, so they share 32 tags", "--pairwise");
        assertThat(shared.output()).containsPattern("Q +1 +32 +" + Envelope.overhead(32, true) + " +- +- +-");

        Operator.Outcome pairwise = apply(operator, 40, true);
        assertThat(pairwise.errors()).doesNotContain("share");
        assertThat(pairwise.output()).containsPattern("Q +1 +40 +" + Envelope.overhead(40, true));
        assertThat(apply(operator, 129, true).errors())
                .contains("share 32 tags")
                .doesNotContain("--pairwise");
    }

    private Operator operator() {
        Operator operator = new Operator(folder.resolve("state"));
        operator.does("init", "--listen", "192.0.2.250:61850", "--identity", "ml-dsa-44");
        return operator;
    }

    private Operator.Outcome apply(Operator operator, int subscribers, boolean pairwise) throws IOException {
        Path file = Files.writeString(folder.resolve("policy.yaml"), """
                version: 1
                streams:
                  - {name: trip, type: goose, mac: '01:0c:cd:01:00:01', appid: 1, publisher: Q, pairwise: %s, subscribers: %s}
                """.formatted(
                pairwise, IntStream.range(0, subscribers).mapToObj(n -> "S" + n).toList()));
        return operator.does("policy", "apply", file, "--dry-run");
    }
}
