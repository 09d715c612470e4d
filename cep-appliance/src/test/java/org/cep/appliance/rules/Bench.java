package org.cep.appliance.rules;

import java.security.SecureRandom;
import java.util.Arrays;
import org.cep.core.bypass.Side;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.Direction;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.FrameSink;

/** The live pipeline with no keys, following a rule book. */
final class Bench {

    private final Bridge bridge;
    private boolean sent;
    private byte[] last = new byte[0];

    Bench(ActiveRules book) {
        FrameSink sink = (bytes, length) -> {
            last = Arrays.copyOf(bytes, length);
            sent = true;
            return true;
        };
        bridge = Bridge.between(
                sink,
                sink,
                new SignatureQueue(Runnable::run, () -> {}),
                new SignatureQueue(Runnable::run, () -> {}),
                new SecureRandom());

        book.publishTo(bridge.snapshots(), (_, _) -> {});
    }

    byte[] lastSent() {
        return last;
    }

    boolean forwards(Side side, Frame frame) {
        process(side, frame);
        return sent;
    }

    private Verdict process(Side side, Frame frame) {
        sent = false;
        Direction direction = side == Side.BUS ? bridge.inbound() : bridge.outbound();
        return direction.process(frame.bytes(), frame.length(), 0, 0);
    }
}
