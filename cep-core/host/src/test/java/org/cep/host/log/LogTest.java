package org.cep.host.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LogTest {
    // The output blocks until the test takes each line.
    private final BlockingQueue<String> output = new SynchronousQueue<>();
    private final Log log = new Log(new PrintStream(OutputStream.nullOutputStream()) {
        @Override
        public void println(String line) {
            try {
                output.put(line);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    });

    @Test
    void blockedOutputHoldsNobodyUpAndEveryLostLineIsCounted() throws InterruptedException {
        IntStream.range(0, 20_000).forEach(i -> log.accept("line " + i));
        log.finish("line at the end");

        int written = 0;
        long lost = 0;
        while (written + lost < 20_001) {
            String line = output.take();
            Matcher note =
                    Pattern.compile("\\((\\d+) other lines were not logged\\)").matcher(line);
            lost += note.find() ? Long.parseLong(note.group(1)) : 0;
            written += line.contains(" line ") ? 1 : 0;
        }
        assertThat(written).isBetween(1024, 1025);
        assertThat(written + lost).isEqualTo(20_001);
    }

    @Test
    void othersTextCannotStartALineOrSteerATerminal() throws InterruptedException {
        log.accept("peer\nforged line\u001b[2J");

        assertThat(output.take()).matches("\\S+Z peer\\?forged line\\?\\[2J");
    }
}
