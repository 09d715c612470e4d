package org.cep.authority.scl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.cep.authority.policy.PolicyText;
import org.cep.core.SharedData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StationTest {
    private static final String TRIP = "<FCDA ldInst='LD' lnClass='PTRC' lnInst='1' doName='Tr' daName='general'/>";

    @TempDir
    Path folder = Path.of("");

    @Test
    void readsSubscribersFromIedNameAndFromTheDataSet() throws IOException {
        Station station = shared("openscd_goose_binding.scd");
        assertThat(lines(station))
                .containsExactly(
                        "IED1/CircuitBreaker_CB1/GCB GOOSE 01:0c:cd:01:00:10 0x0010 5 [IED2]",
                        "IED3/MU01/MSVCB01 SV 01:0c:cd:04:00:20 0x4002 7 []");
        assertThat(station.warnings()).contains("IED2/CBSW/GCB has no address in the Communication section");
    }

    @Test
    void namedBlockOutranksOthersThatCarryTheSameData() throws IOException {
        assertThat(lines(shared("openscd_smv_lsvs.scd")))
                .containsExactly(
                        "SMV_Publisher/CurrentTransformer/fullSmv SV 01:0c:cd:04:00:02 0x0003 null []",
                        "SMV_Publisher/CurrentTransformer/voltageOnly SV 01:0c:cd:04:00:01 0x0002 null []",
                        "SMV_Publisher/CurrentTransformer/currrentOnly SV 01:0c:cd:04:00:00 0x0001 null [SMV_Subscriber2, SMV_Subscriber4, SMV_Subscriber5, SMV_Subscriber6, SMV_Subscriber7]");
    }

    @Test
    void wrongBlockNameFallsBackToTheDataSet() throws IOException {
        Station station = shared("robidev_open_substation.scd");
        assertThat(lines(station))
                .containsExactly(
                        "IED1_XCBR/GenericIO/gcbEvents GOOSE 01:0c:cd:01:00:01 0x1000 1 [IED2_PTOC]",
                        "IED2_PTOC/GenericIO/gcbEvents GOOSE 01:0c:cd:01:00:02 0x1002 1 [IED1_XCBR]",
                        "IED3_SMV/MUnn/MSVCB01 SV 01:0c:cd:01:00:03 0x4000 1 [IED2_PTOC]",
                        "IED4_SMV/MUnn/MSVCB01 SV 01:0c:cd:01:00:04 0x4000 1 []");
        assertThat(station.warnings())
                .anyMatch(warning -> warning.contains("GoCB, which the file lacks; going by the data set"));
    }

    @Test
    void readsAVendorsFile() throws IOException {
        assertThat(lines(shared("siemens_sv_goose.scd")))
                .containsExactly(
                        "SIEMENS_6MU85_001/CB/Ind_1 GOOSE 01:0c:cd:01:01:00 0x8ff7 1006 []",
                        "SIEMENS_6MU85_001/Prot/Customer_CBFail GOOSE 01:0c:cd:01:01:01 0x0001 1006 []",
                        "SIEMENS_6MU85_001/Prot/Test GOOSE 01:0c:cd:01:01:02 0x900b 1006 []",
                        "SIEMENS_6MU85_001/Prot_Mechanical/Ctl_1 GOOSE 01:0c:cd:01:01:03 0x0006 1006 []",
                        "SIEMENS_6MU85_001/PortF_MU1/MSVCB01 SV 01:0c:cd:04:01:00 0x6000 1007 []");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "doName='Tr' daName='general'|true", "doName='Tr'|true", "doName='Tr' serviceType='GOOSE'|true",
                        "srcCBName='Trip'|true",
                "doName='Tr' daName='q'|false", "doName='T'|false", "doName='Tr' prefix='A'|false",
                        "doName='Tr' serviceType='SMV'|false",
                "srcCBName='Trip' serviceType='Poll'|false", "srcCBName='Trip' serviceType='Report'|false"
            })
    void inputSubscribesOnlyToWhatCarriesItsSignal(String attributes, boolean subscribes) throws IOException {
        Station station = read(scl(
                "1",
                "<ExtRef intAddr='unbound'/><ExtRef iedName='P' ldInst='LD' lnClass='PTRC' lnInst='1' " + attributes
                        + "/>"));
        assertThat(station.streams().getFirst().subscribers()).isEqualTo(subscribes ? List.of("S") : List.of());
    }

    @ParameterizedTest
    @CsvSource({"020,0x0020", "3EE,0x03ee", "ff,0x00ff", "0x4000,0x4000", "00004000,0x4000", "10000,any", "none,any"})
    void appIdIsHexadecimalInAnyWidth(String written, String expected) throws IOException {
        Station station = read(scl(written, ""));
        assertThat(PolicyText.appId(station.streams().getFirst().address())).isEqualTo(expected);
        assertThat(station.warnings()).hasSize(expected.equals("any") ? 1 : 0);
    }

    @Test
    void gocbRefGoesByTheLogicalDevicesOwnName() throws IOException {
        assertThat(read(scl("1", "")).streams().getFirst().reference()).isEqualTo("PLD/LLN0$GO$Trip");
        assertThat(read(scl("1", "").replace("inst='LD'", "inst='LD' ldName='Bay1'"))
                        .streams()
                        .getFirst()
                        .reference())
                .isEqualTo("Bay1/LLN0$GO$Trip");
    }

    @Test
    void vendorsElementsAreIgnored() throws IOException {
        String input = "ExtRef xmlns:v='urn:v' iedName='P' ldInst='LD' srcCBName='Trip'/>";
        String text = scl("1", "<v:" + input + "<Private><" + input + "&lt;".repeat(200_000) + "</Private>");
        assertThat(read(text).streams().getFirst().subscribers()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "UTF-8, true, UTF-8",
        "UTF-16LE, true, utf-16",
        "UTF-16BE, true, UTF-16",
        "windows-1252, false, windows-1252"
    })
    void theDeclaredEncodingIsRead(String charset, boolean marked, String declared) throws IOException {
        String text = (marked ? "\uFEFF" : "") + "<?xml version='1.0' encoding='" + declared + "'?>\r\n"
                + scl("1", "").replace("2003", "2006").replace("'P'", "'Süd'");
        Path file = Files.writeString(folder.resolve("a.scd"), text, Charset.forName(charset));
        assertThat(Station.read(file, List.of(), Station.TEMPLATE)
                        .streams()
                        .getFirst()
                        .ied())
                .isEqualTo("Süd");
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, UTF-8, 2", "UTF-16, UTF-8, 1", "UTF-8, UTF-16, 1", "UTF-8, no-such, 1"})
    void aFileThatIsNotInItsDeclaredEncodingIsRefused(String charset, String declared, int line) throws IOException {
        String text = "<?xml version='1.0' encoding='" + declared + "'?>\n"
                + scl("1", "").replace("'P'", "'Süd'");
        Path file = Files.writeString(folder.resolve("a.scd"), text, Charset.forName(charset));
        assertThatThrownBy(() -> Station.read(file, List.of(), Station.TEMPLATE))
                .hasMessageContainingAll("a.scd: line " + line + ":", "the encoding that its first line names");
    }

    @Test
    void doctypeIsRefusedAndNothingIsFetched() throws IOException {
        Path other = Files.writeString(folder.resolve("other.txt"), "0123");
        assertThatThrownBy(() -> read("<!DOCTYPE SCL [<!ENTITY x SYSTEM '" + other.toUri() + "'>]>" + scl("&x;", "")))
                .hasMessageEndingWith("line 1: SCL has no DOCTYPE, and none is read; remove it");
    }

    @Test
    void brokenFilesAreRefusedWithTheirLine() {
        assertThatThrownBy(() -> read("<SCL>\n<IED name='A'>"))
                .hasMessageContaining("line 2: this is not well-formed XML");
        assertThatThrownBy(() -> read("")).hasMessageContaining("not well-formed XML");
        assertThatThrownBy(() -> read("<SCL/>\n<SCL/>")).hasMessageContaining("line 2");
        assertThatThrownBy(() -> read("<html/>")).hasMessageContaining("not an SCL file");
        assertThatThrownBy(() -> read("<SCL>" + "<a>".repeat(200))).hasMessageContaining("limit of 100 levels");
    }

    @Test
    void subnetworkNarrowsTheStreams() throws IOException {
        Path file = Files.writeString(folder.resolve("a.scd"), scl("1", ""));
        assertThat(Station.read(file, List.of("process"), Station.TEMPLATE).streams())
                .hasSize(1);
        assertThat(Station.read(file, List.of("Station"), Station.TEMPLATE).streams())
                .isEmpty();
        assertThatThrownBy(() -> Station.read(file, List.of("Proces"), Station.TEMPLATE))
                .hasMessageContaining("did you mean 'Process'");
    }

    private static String scl(String appId, String inputs) {
        return "<SCL xmlns='http://www.iec.ch/61850/2003/SCL'><Communication><SubNetwork name='Station'/><SubNetwork name='Process'>"
                + "<ConnectedAP iedName='P'><GSE ldInst='LD' cbName='Trip'><Address><P type='MAC-Address'> 1-C-CD-1-0-1 </P>"
                + "<P type='APPID'>" + appId + "</P></Address></GSE></ConnectedAP></SubNetwork></Communication>"
                + "<IED name='S'><AccessPoint><LN><Inputs>" + inputs + "</Inputs></LN></AccessPoint></IED>"
                + "<IED name='P'><AccessPoint><Server><LDevice inst='LD'><LN0><GSEControl name='Trip' datSet='D'/>"
                + "<DataSet name='D'>" + TRIP + "</DataSet></LN0></LDevice></Server></AccessPoint></IED></SCL>";
    }

    private Station read(String text) throws IOException {
        return Station.read(Files.writeString(folder.resolve("a.scd"), text), List.of(), Station.TEMPLATE);
    }

    private static Station shared(String name) throws IOException {
        return Station.read(SharedData.file("scl/" + name), List.of(), Station.TEMPLATE);
    }

    private static List<String> lines(Station station) {
        return station.streams().stream()
                .map(stream -> "%s %s %s %s %s %s"
                        .formatted(
                                stream.name(),
                                stream.type(),
                                stream.mac(),
                                PolicyText.appId(stream.address()),
                                stream.vlan(),
                                stream.subscribers()))
                .toList();
    }
}
