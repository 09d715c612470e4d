package org.cep.core.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MacAddressTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"01:0c:cd:01:00:0a", "01-0C-CD-01-00-0A", "010c.cd01.000a", "010CCD01000A", " 01:0C:cd:01:00:0a "
            })
    void everyUsualSpellingReadsTheSame(String text) {
        assertThat(MacAddress.parse(text)).hasToString("01:0c:cd:01:00:0a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "01:0c:cd", "01:0c:cd:01:00:0g", "01:0c:cd:01:00:0a:ff"})
    void anythingElseIsRefusedWithAnExample(String text) {
        assertThatThrownBy(() -> MacAddress.parse(text)).hasMessageContaining("such as 01:0c:cd:01:00:01");
    }
}
