package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In the frames below, T stands for the bytes of "Trip" and O for those of "Own". */
class NameCursorTest {
    private static final String GOOSE = "88b8 0001 LLLL 0000 0000";
    private static final String SV = "88ba 4000 LLLL 0000 0000";

    private final NameCursor cursor = new NameCursor();

    @ParameterizedTest
    @ValueSource(
            strings = {
                GOOSE + "610f 810101 850101 860100 8004T", // the fourth element
                GOOSE + "610b 8003O 8004T", // the second of two
                GOOSE + "61820008 80820004T", // long lengths
                GOOSE + "6108 8006T0078", // ended by a zero byte
                SV + "6014 800102 a20f 3005 8003O 3006 8004T", // the second ASDU
                SV + "6013 a207 3005 8003O a208 3006 8004T", // a second sequence
                SV + "6013 a211 300f 8003O 82020001 8004T" // twice in one ASDU
            })
    void declaredNameIsFoundWhereverItStands(String frame) {
        assertThat(names(frame(frame), false)).contains("Trip");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                GOOSE + "6180 8004T 0000", // an indefinite APDU
                GOOSE + "610d 8003O 8080T0000", // an indefinite name
                GOOSE + "6111 8003O 8086 0100 00000004T", // a length that wraps
                GOOSE + "6184 ffffffff 8004T", // a negative length
                GOOSE + "617f 8004T", // an APDU longer than its frame
                GOOSE + "6106 807fT", // a name longer than its frame
                GOOSE + "6105 8003O 8004T", // behind the APDU's own end
                GOOSE + "6105 8003O 6106 8004T", // in a second APDU
                GOOSE + "610c 8003O 9f00 04T", // under a tag of two bytes
                GOOSE + "610f 8003O 9f08 01ff 8004T", // behind a tag of two bytes
                GOOSE + "610d 8003O ac06 8004T", // inside an unknown element
                GOOSE + "6206 8004T", // in another kind of APDU
                "88b8 0001 0008 0000 0000 6106 8004T", // beyond the Length field
                "88b8 0001 0010 0000 0000 6107 8005T58", // cut short by the Length field
                SV + "6080 a280 3080 8004T 0000 0000 0000"
            })
    void nameIsFoundInAFrameThatSubscribersReadDifferently(String frame) {
        assertThat(names(frame(frame), true)).contains("Trip");
    }

    @Test
    void valuesOfARegularFrameAreNoNames() {
        assertThat(names(frame(GOOSE + "6115 8003O 8304T ab08 8906 8004T"), true))
                .containsExactly("Own");
        assertThat(names(frame(SV + "6011 a20f 300d 8003O 8706 8004T"), true)).containsExactly("Own");
    }

    @Test
    void realFramesHaveOneNameAndAreNotSearched() throws IOException {
        for (String capture : List.of("goose-vlan0.pcap", "sv-9-2le-4800.pcap")) {
            assertThat(Packets.capture(capture))
                    .isNotEmpty()
                    .allSatisfy(bytes ->
                            assertThat(names(Packets.view(bytes), true)).hasSize(1));
        }
    }

    @Test
    void everyNameLiesWithinItsFrameWhateverTheBytes() {
        Random random = new Random(1);
        byte[] whole = frame(SV + "6014 800102 a20f 3005 8003O 3006 8004T").bytes();
        for (int round = 0; round < 50_000; round++) {
            byte[] bytes = Arrays.copyOf(whole, random.nextInt(Frame.HEADER, whole.length + 8));
            for (int flips = 0; flips < 2; flips++) {
                bytes[random.nextInt(13, bytes.length)] = (byte) random.nextInt();
            }
            assertThat(names(Packets.view(bytes), true)).hasSizeLessThan(2 * bytes.length);
        }
    }

    private List<String> names(Frame frame, boolean possibleToo) {
        List<String> names = new ArrayList<>();
        cursor.start(frame);
        while (cursor.nextDeclared() || (possibleToo && cursor.nextPossible())) {
            names.add(new String(frame.bytes(), cursor.offset(), cursor.textLength(), StandardCharsets.ISO_8859_1));
        }
        return names;
    }

    private static Frame frame(String typed) {
        String hex = typed.replace("T", "54726970").replace("O", "4f776e").replace(" ", "");
        return Packets.frame(hex.replace("LLLL", "%04x".formatted(hex.length() / 2 - 2)));
    }
}
