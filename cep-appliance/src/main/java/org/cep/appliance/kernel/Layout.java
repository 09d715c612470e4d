package org.cep.appliance.kernel;

import java.util.List;
import org.cep.appliance.port.Ports;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.KernelPath;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Passed;
import org.cep.core.envelope.Verdict;

/** The numbers of {@code layout.h}. Positions are in words of 64 bits. */
final class Layout {
    /** A process adopts only maps of its own layout. */
    static final long VERSION = 3;

    static final int MARK_GIVEN_BACK = Ports.HANDED_OVER_MARK + 0x10;

    // The structure `shared`.
    static final int LAYOUT = 0;
    static final int OWNER = 1;
    static final int PORT_NAMES = 2;
    static final int HALF = 8;
    static final int CLOCK_INDEX = 9;
    static final int COUNTER = 10;
    static final int MISSED = 11;
    static final int SHARED_TAG_FRAMES = 12;
    static final int JOINING = 13;
    static final int CLOCKS = 14;
    static final int CLOCK_WORDS = 4;
    static final int SETTINGS = CLOCKS + 2 * CLOCK_WORDS;
    static final int SETTINGS_WORDS = 9;

    // struct direction, and the struct verdict_count in it.
    static final int HANDED_OVER = 1;
    static final int UNMETERED = 2;
    static final int COUNT_WORDS = 4;
    static final int LAST_SOURCE = 1;
    static final int SAMPLES = 2;
    static final int UNSAMPLED = 3;
    static final int VERDICT_COUNTS = 3;
    static final int SPARED_COUNTS = VERDICT_COUNTS + 32 * COUNT_WORDS;
    static final int PENDING = SPARED_COUNTS + 32 * COUNT_WORDS;
    static final int PENDING_SLOTS = 1024;
    static final int FINISHED = PENDING + 4 * PENDING_SLOTS;
    static final int DIRECTION_WORDS = FINISHED + PENDING_SLOTS;

    static final int DIRECTIONS = SETTINGS + 2 * SETTINGS_WORDS;
    static final int PLAIN_COPIES = DIRECTIONS + 2 * DIRECTION_WORDS;
    static final int CELLS_TAKEN = PLAIN_COPIES + KernelPath.PLAIN_COPY_WORDS;
    static final int CELLS = 40_960;
    static final int SHARED_WORDS = CELLS_TAKEN + CELLS / Long.SIZE;

    /** The verdict with code 1, and so on. */
    static final List<Verdict> VERDICTS = List.of(
            Drop.UNPROTECTED,
            Drop.RULE,
            Drop.MAC_CONTROL,
            Drop.MALFORMED,
            Drop.WIRE_VERSION,
            Drop.UNKNOWN_SOURCE,
            Drop.NOT_SUBSCRIBED,
            Drop.NO_KEY,
            Drop.FOREIGN_STREAM,
            Drop.DUPLICATE,
            Drop.BAD_TAG,
            Drop.BAD_SUBSCRIBER_TAG,
            Drop.STALE,
            Drop.REPLAY,
            Drop.OUT_OF_ORDER,
            Drop.INCOMPLETE,
            Drop.UNBOUND_SOURCE,
            Drop.UNKNOWN_DESTINATION,
            Drop.KEY_EXHAUSTED,
            Drop.OVERSIZED,
            Drop.SEND_FAILED,
            Passed.SEALED,
            Passed.TWINNED,
            Passed.OPENED,
            Passed.BYPASSED,
            Passed.PLAIN,
            Passed.HOST,
            Passed.HELD);

    static final int FOR_PROCESS = VERDICTS.size() + 1;

    // enum algorithm
    static final int NO_ALGORITHM = 0;
    static final int IN_PROCESS = 1;
    static final int FIRST_ALGORITHM = 2;
    static final List<String> ALGORITHMS = List.of("HMAC-SHA256", "ChaCha20-Poly1305");

    private Layout() {}

    /** The value of a constant in the C enum that lists the same names in the same order. */
    @SuppressWarnings("EnumOrdinal") // the tests that compare the two paths hold the orders together
    static int code(Enum<?> constant) {
        return constant.ordinal();
    }

    static Verdict verdict(long code) {
        return VERDICTS.get((int) code - 1);
    }

    static MappedWords direction(MappedWords shared, Side side) {
        return shared.slice(DIRECTIONS + code(side) * DIRECTION_WORDS, DIRECTION_WORDS);
    }
}
