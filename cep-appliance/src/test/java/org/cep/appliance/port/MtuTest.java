package org.cep.appliance.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.envelope.Sealer;
import org.cep.host.linux.Libc;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MtuTest {
    private final List<String> steps = new ArrayList<>();
    private final List<String> log = new ArrayList<>();
    private boolean up = true;

    /** The errors are those of a driver while its port is up and while it is down: 16 is EBUSY, and 22 EINVAL. */
    @ParameterizedTest
    @CsvSource({"0, 0, 1506, false", "16, 0, down 1506 up, false", "22, 22, '', true", "16, 16, down up, true"})
    void linkFallsOnlyForADriverThatNeedsItAndAlwaysComesBack(
            int whileUp, int whileDown, String expected, boolean fails) {
        Mtu.raise(
                mtu -> {
                    int errno = up ? whileUp : whileDown;
                    if (errno != 0) {
                        throw new Libc.Refusal("ioctl", errno);
                    }
                    steps.add(Integer.toString(mtu));
                },
                on -> {
                    up = on;
                    steps.add(on ? "up" : "down");
                },
                true,
                log::add);
        assertThat(String.join(" ", steps)).isEqualTo(expected);
        assertThat(log.stream().anyMatch(line -> line.contains("PRP frames are lost")))
                .isEqualTo(fails);
    }

    @ParameterizedTest
    @CsvSource({"1400, false, 1400", "1500, true, 1500", "1504, true, 1500", "1506, false, 1500", "9000, false, 8994"})
    void envelopesLeaveTheRoomForATrailerFree(int port, boolean raised, int envelopes) {
        assertThat(Mtu.isOursToRaise(port)).isEqualTo(raised);
        assertThat(Sealer.envelopeMtu(port)).isEqualTo(envelopes);
    }
}
