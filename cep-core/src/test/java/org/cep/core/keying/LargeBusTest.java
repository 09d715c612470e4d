package org.cep.core.keying;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.cep.core.control.Message;
import org.cep.core.envelope.Passed;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.rig.Wires;
import org.junit.jupiter.api.Test;

/** One CEP with more peers than it calls in one tick. They do not reach each other. */
class LargeBusTest {
    private static final int PEERS = Peers.HANDSHAKES_PER_TICK + 8;

    private final Rig rig = new Rig();
    private final Cep hub = rig.enrol("hub");
    private final List<Cep> peers = IntStream.range(0, PEERS)
            .mapToObj(n -> rig.enrol("peer%02d".formatted(n)))
            .toList();

    @Test
    void manyHandshakesShareOneTableAndNoKeyIsUsedBeforeItsSubscriberHasIt() {
        peers.forEach(one -> peers.stream()
                .filter(other -> !other.equals(one))
                .forEach(other -> rig.wires().cut(one.control(), other.control())));
        rig.start();
        rig.passMillis(300);
        assertThat(hub.status().keyed()).isTrue();
        assertThat(hub.tables()).as("tables for %d handshakes", 2 * PEERS).isLessThan(PEERS);

        rig.passMillis(1000);
        long requestsBefore = requestsFromHub();
        hub.choices().rekeyAfterSeconds(1);
        hub.reload();
        rig.wires().flush();
        assertThat(requestsFromHub() - requestsBefore).isEqualTo(Peers.HANDSHAKES_PER_TICK);

        for (Cep peer : peers) {
            peer.choices().rekeyAfterSeconds(1);
            peer.reload();
        }
        for (int tick = 0; tick < 8; tick++) {
            rig.wires().flush();
            for (Cep peer : peers) {
                assertThat(hub.fromBus(peer.seal(Frames.unicast(peer, hub, 60))))
                        .isEqualTo(Passed.OPENED);
                assertThat(peer.fromBus(hub.seal(Frames.unicast(hub, peer, 60))))
                        .isEqualTo(Passed.OPENED);
            }
            rig.passMillis(50);
        }
        assertThat(hub.status().rekeys()).isEqualTo(1 + PEERS);
        assertThat(peers).allMatch(peer -> peer.status().rekeys() > 0);
        assertThat(rig.wires().complaints()).isEmpty();
    }

    private long requestsFromHub() {
        return rig.wires().sent(Message.Request.class).stream()
                .map(Wires.Passage::from)
                .filter(hub.control()::equals)
                .count();
    }
}
