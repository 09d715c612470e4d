package org.cep.appliance.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalTest {
    @Test
    void pageEndsBeforeItsTopWouldScrollAway() {
        assertThat(new Terminal(4, 10).page("a\n" + "b".repeat(15) + "\nc\nd\n"))
                .endsWith("a\n" + "b".repeat(15) + "\n(more without --watch)");
        assertThat(new Terminal(4, 10).page("a\n\nb\n")).endsWith("a\n\nb\n");
    }
}
