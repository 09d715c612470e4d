package org.cep.bench.demo;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ObjIntConsumer;
import org.cep.bench.devices.Bay;
import org.cep.bench.devices.Feeder;
import org.cep.bench.devices.GoosePublisher;
import org.cep.bench.devices.IoBox;
import org.cep.bench.devices.MergingUnit;
import org.cep.bench.devices.Relay;
import org.cep.bench.devices.StreamAddress;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.DeliveryCheck;
import org.cep.bench.lab.Tap;
import org.cep.core.wire.BigEndian;

/** The simulated devices at work on three boxes' device ports, with every frame between them accounted for. */
final class LiveBay implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Feeder feeder = new Feeder();
    private final DeliveryCheck samples = new DeliveryCheck();
    private final DeliveryCheck goose = new DeliveryCheck();
    private final MergingUnit mergingUnit;
    private final GoosePublisher publisher;
    private final Relay relay;
    private final IoBox ioBox = new IoBox(Bay.TRIP, feeder);

    LiveBay(Tap unitPort, Tap relayPort, Tap ioPort) {
        mergingUnit = new MergingUnit(Bay.SAMPLES, Bay.SV_ID, feeder, samples.through(unitPort));
        GoosePublisher trips = new GoosePublisher(Bay.TRIP, goose.through(relayPort));
        publisher = trips;
        relay = new Relay(Bay.SAMPLES, Bay.SV_ID, trip -> trips.publish(List.of(trip)));
        unitPort.recordOnly(_ -> false);
        relayPort.listen(subscriber(Bay.SAMPLES, relay::receive, samples));
        ioPort.listen(subscriber(Bay.TRIP.address(), ioBox::receive, goose));
    }

    /** The device has acted on a frame by the time that the ledger shows it. */
    private static Tap.Listener subscriber(
            StreamAddress stream, ObjIntConsumer<byte[]> device, DeliveryCheck deliveryCheck) {
        return (frame, length, nanos) -> {
            if (BigEndian.u48(frame, 0) == stream.destination().bits()) {
                device.accept(frame, length);
                deliveryCheck.arrived(frame, length, nanos);
            }
        };
    }

    void start() {
        publisher.start(List.of(false));
        mergingUnit.start();
    }

    /** Faults the feeder and, once it is cleared, closes the breaker again. Empty if the breaker never opened. */
    OptionalLong fault() {
        feeder.fault();
        if (!Await.within(PATIENCE, feeder::breakerOpen)) {
            return OptionalLong.empty();
        }
        long tripNanos = feeder.tripNanos();
        Await.until(
                "the relay to reset",
                () -> !feeder.faulted() && !relay.tripping() && ioBox.stNum() == publisher.stNum());
        feeder.closeBreaker();
        return OptionalLong.of(tripNanos);
    }

    /**
     * Whether the frames already on the bus open the breaker, which is then closed again. They have had their chance
     * once a heartbeat that was sent after them has reached the I/O box.
     */
    boolean breakerOpens() {
        long sent = goose.totals().sent();
        Await.until("the relay's next heartbeat", () -> goose.lastDelivered() > sent);
        boolean opened = feeder.breakerOpen();
        feeder.closeBreaker();
        return opened;
    }

    DeliveryCheck samples() {
        return samples;
    }

    DeliveryCheck goose() {
        return goose;
    }

    /** Stops the devices, and lets their last frames arrive. */
    @Override
    public void close() {
        mergingUnit.close();
        publisher.close();
        samples.settle(0, PATIENCE);
        goose.settle(0, PATIENCE);
    }
}
