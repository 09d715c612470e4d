package org.cep.bench.live;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.cep.bench.devices.Bay;
import org.cep.bench.devices.Feeder;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.GoosePublisher;
import org.cep.bench.devices.IoBox;
import org.cep.bench.devices.MergingUnit;
import org.cep.bench.devices.Relay;
import org.cep.bench.devices.StreamAddress;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Tap;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;

/** The simulated IEDs of one feeder and its busbar, and the policy that describes them. */
final class Devices implements AutoCloseable {
    static final String MERGING_UNIT = "merging-unit";
    static final String RELAY = "relay";
    static final String IO_BOX = "io-box";
    static final String BUSBAR = "busbar-relay";
    static final List<String> NAMES = List.of(MERGING_UNIT, RELAY, IO_BOX, BUSBAR);

    private static final Goose.ControlBlock POSITION = block(IO_BOX, 2, "BAY1CTRL", "Position");
    private static final Goose.ControlBlock BLOCKING = block(BUSBAR, 3, "BUSPROT", "Blocking");

    /** Far longer than a trip takes, even on a busy machine. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** A tenth of the real rate, so that a laptop with a browser open raises no alarm of its own. */
    private static final long SAMPLE_NANOS = 10 * 1_000_000_000L / MergingUnit.FRAMES_PER_SECOND;

    private final ScheduledExecutorService sampling = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("merging-unit").daemon().factory());
    private final Set<String> muted = ConcurrentHashMap.newKeySet();
    private final Feeder feeder = new Feeder();
    private final IoBox ioBox = new IoBox(Bay.TRIP, feeder);
    private final MergingUnit mergingUnit;
    private final GoosePublisher trips;
    private final List<GoosePublisher> publishers;
    private final Relay relay;

    Devices(Function<String, Tap> ports) {
        Function<String, FrameSink> outputs = name -> {
            Tap port = ports.apply(name);
            port.recordOnly(_ -> false);
            return (frame, length) -> muted.contains(name) || port.send(frame, length);
        };
        mergingUnit = new MergingUnit(Bay.SAMPLES, Bay.SV_ID, feeder, outputs.apply(MERGING_UNIT));
        GoosePublisher trip = new GoosePublisher(Bay.TRIP, outputs.apply(RELAY));
        Relay overcurrent = new Relay(Bay.SAMPLES, Bay.SV_ID, state -> trip.publish(List.of(state)));
        trips = trip;
        relay = overcurrent;
        publishers = List.of(
                trip,
                new GoosePublisher(POSITION, outputs.apply(IO_BOX)),
                new GoosePublisher(BLOCKING, outputs.apply(BUSBAR)));
        ports.apply(RELAY).listen((frame, length, _) -> overcurrent.receive(frame, length));
        ports.apply(IO_BOX).listen((frame, length, _) -> ioBox.receive(frame, length));
    }

    static MacAddress address(String name) {
        return new MacAddress(Bay.SAMPLES.source().bits() + NAMES.indexOf(name));
    }

    static String policy() {
        return "version: 1\nstreams:\n"
                + stream(MERGING_UNIT, "Samples", "sv", Bay.SAMPLES, Bay.SV_ID, RELAY)
                + stream(RELAY, "Trip", "goose", Bay.TRIP.address(), Bay.TRIP.gocbRef(), IO_BOX, BUSBAR)
                + stream(IO_BOX, "Position", "goose", POSITION.address(), POSITION.gocbRef(), RELAY, BUSBAR)
                + stream(BUSBAR, "Blocking", "goose", BLOCKING.address(), BLOCKING.gocbRef(), RELAY);
    }

    /** The relay's own addresses and names, with a state that it has not reached. */
    byte[] forgedTrip(long sqNum) {
        return new Goose(Bay.TRIP, 1000, Instant.now(), trips.stNum() + 1000, sqNum, List.of(true)).encode();
    }

    void start() {
        publishers.forEach(publisher -> publisher.start(List.of(false)));
        var _ = sampling.scheduleWithFixedDelay(mergingUnit::step, 0, SAMPLE_NANOS, TimeUnit.NANOSECONDS);
    }

    void mute(String name, boolean silent) {
        if (silent) {
            muted.add(name);
        } else {
            muted.remove(name);
        }
    }

    /** Whether a short circuit opens the breaker. Either way the fault ends. */
    boolean fault() {
        feeder.closeBreaker();
        feeder.fault();
        boolean opened = Await.within(PATIENCE, feeder::breakerOpen);
        feeder.openBreaker();
        Await.within(PATIENCE, () -> !feeder.faulted() && !relay.tripping() && ioBox.stNum() == trips.stNum());
        feeder.closeBreaker();
        return opened;
    }

    /** Whether this opens the breaker, which is then closed again. */
    boolean opensBreaker(Runnable disturbance) {
        feeder.closeBreaker();
        disturbance.run();
        boolean opened = Await.within(Duration.ofSeconds(1), feeder::breakerOpen);
        feeder.closeBreaker();
        return opened;
    }

    @Override
    public void close() {
        sampling.close();
        publishers.forEach(GoosePublisher::close);
    }

    private static Goose.ControlBlock block(String publisher, int appId, String device, String name) {
        MacAddress destination = new MacAddress(0x010c_cd01_0000L + appId);
        return new Goose.ControlBlock(
                new StreamAddress(destination, address(publisher), StreamAddress.PRIORITY_TAG, appId),
                device + "/LLN0$GO$gcb" + name,
                device + "/LLN0$" + name,
                name,
                1);
    }

    private static String stream(
            String publisher, String name, String type, StreamAddress at, String reference, String... subscribers) {
        return "  - {name: %s/%s, type: %s, mac: '%s', appid: 0x%04x, reference: '%s', publisher: %s, subscribers: %s}\n"
                .formatted(
                        publisher,
                        name,
                        type,
                        at.destination(),
                        at.appId(),
                        reference,
                        publisher,
                        List.of(subscribers));
    }
}
