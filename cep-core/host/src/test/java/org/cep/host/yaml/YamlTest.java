package org.cep.host.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.cep.core.wire.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"010", "0x1F", "1_000", "12:30:45", "NO", "1e3", "1.10", "+1", "0b1", "0x", "2026-01-01", ".inf"
            })
    void scalarsKeepTheirSourceText(String text) {
        assertThat(value("name: " + text).text()).isEqualTo(text);
    }

    @Test
    void leadingZerosAreNotOctal() {
        assertThat(value("name: 010").integer(0, 99)).isEqualTo(10);
        assertThat(value("name: 0x10").integer(0, 99)).isEqualTo(16);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void encodingsAndLineEndingsReadAlike(String charset) {
        for (String mark : charset.equals("UTF-8") ? List.of("", "\uFEFF") : List.of("\uFEFF")) {
            for (String end : List.of("\n", "\r\n", "\r")) {
                byte[] bytes = (mark + "# first" + end + end + "name: Süd" + end).getBytes(Charset.forName(charset));
                Node name = Yaml.parse(bytes, "f.yaml").mapping("name").require("name");
                assertThat(name.text() + name.line()).isEqualTo("Süd3");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NAME: a",
                "name:\ta\t# b\n\t\n\t# c",
                "name:\u00A0a",
                "---\nname: a\n...\n",
                "name: a\n---\n",
                "name: &unused a",
                "name: |\n  a\n",
                "{\"name\": \"a\"}",
                "name: a\n\032"
            })
    void harmlessHabitsReadLikeACleanFile(String text) {
        assertThat(value(text).text()).isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({"ISO-8859-1, 3001", "UTF-16LE, 1", "UTF-16BE, 1", "X-UTF-32LE-BOM, 1"})
    void otherEncodingsAreRefusedAtTheirFirstWrongLine(String charset, int line) {
        byte[] bytes = ("# comment\r\n".repeat(3000) + "über: a").getBytes(Charset.forName(charset));
        assertThatThrownBy(() -> Yaml.parse(bytes, "f"))
                .hasMessage("f:" + line + ": this is not UTF-8 text; save the file as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    nmae: a                   | 1: unknown key 'nmae' in the file; did you mean 'name'?
                    zzz: a                    | 1: unknown key 'zzz' in the file; expected one of: name, other
                    name: a~Name: b           | 2: 'Name' is already set on line 1
                    other: a                  | 1: the file needs 'name'
                    other: a~name:~~          | 2: 'name' has no value
                    name:~  - a               | 1: 'name' takes a single value, not a list
                    just words                | 1: the file takes settings such as 'name: ...', not 'just words'
                    {name:a}                  | 1: unknown key 'name:a' in the file; put a space after the colon
                    other: a~name:a~x: b      | 2: expected 'key: value', with a space after the colon
                    name:~\t- a               | 2: the line is indented with a tab
                    other: &x a~name: *x      | 2: aliases (*name) are not supported
                    other: a~name: *          | 2: aliases (*name) are not supported
                    other: a~*x : b           | 2: this is not a plain key or value
                    other: a~[x]: b           | 2: this is not a plain key or value
                    <<: {name: a}             | 1: unknown key '<<' in the file; merging is not supported
                    name: ! 22                | 1: '!' starts a YAML tag
                    name: !!binary YQ==       | 1: '!' starts a YAML tag
                    name: !not {a: b}         | 1: '!' starts a YAML tag
                    name: a~---~name: b       | 3: a second document starts here
                    other: 'a~name: b         | 1: the quotation that starts here is broken
                    other: {a: b~name: c      | 1: the bracket that opens here
                    other: a~  name: b        | 2: this is not valid YAML
                    name: “a”                 | 1: “ is a typographic quotation mark
                    """)
    void refusalsNameTheLineAndTheCause(String text, String message) {
        assertThatThrownBy(() -> value(text.replace('~', '\n')).text())
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("f.yaml:" + message);
    }

    @Test
    void aCommentCannotHideASetting() {
        assertThatThrownBy(() -> value("name: a # b" + (char) 0x2028 + "other: c"))
                .hasMessageStartingWith("f.yaml:1: U+2028 is a control character");
    }

    @Test
    void limitsAreStated() {
        assertThatThrownBy(() -> value("#\n".repeat(Yaml.MAX_BYTES))).hasMessageContaining("limit of 1 MiB");
        assertThatThrownBy(() -> value("name: " + "[".repeat(5000))).hasMessageContaining("limit of 32 levels");
        assertThatThrownBy(() -> value("- a\n".repeat(50_000))).hasMessageContaining("limit of 50000 values");
        assertThatThrownBy(() -> value("a".repeat(70_000))).hasMessageContaining("limit of 65536 characters");
    }

    @Test
    void unreadableFilesAreNamed(@TempDir Path folder) {
        assertThatThrownBy(() -> Yaml.read(folder.resolve("x"))).hasMessage(folder + "/x: there is no such file");
        assertThatThrownBy(() -> Yaml.read(folder)).hasMessageStartingWith(folder + ": this is a folder");
    }

    private static Node value(String text) {
        return Yaml.parse(text.getBytes(StandardCharsets.UTF_8), "f.yaml")
                .mapping("name", "other")
                .require("name");
    }
}
