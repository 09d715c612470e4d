package org.cep.bench.soak;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.cep.bench.devices.MergingUnit;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Tap;
import org.cep.core.wire.Problem;

/** Numbered streams between the devices of a lab. Every device subscribes to every other's. */
public final class Traffic implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private record Route(Box from, Box to, Flow flow) {
        boolean touches(Box box) {
            return from.equals(box) || to.equals(box);
        }
    }

    private final Map<Box, Tap> devices;
    private final List<Route> routes = new ArrayList<>();
    private final Map<Box, List<Flow>> inboxes = new HashMap<>();
    private final List<Ticker> publishers = new ArrayList<>();
    private final long missedBefore;

    /** Takes over the listeners of these devices' taps. Nothing is sent yet. */
    public Traffic(Map<Box, Tap> devices) {
        this.devices = new LinkedHashMap<>(devices);
        missedBefore = devices.values().stream().mapToLong(Tap::missed).sum();
        devices.forEach((box, tap) -> {
            List<Flow> inbox = new CopyOnWriteArrayList<>();
            inboxes.put(box, inbox);
            tap.listen((frame, length, nanos) -> {
                for (Flow flow : inbox) {
                    if (flow.stream().addresses(frame)) {
                        flow.arrived(frame, length, nanos);
                    }
                }
            });
        });
    }

    public static Traffic among(List<Box> boxes) {
        Map<Box, Tap> devices = new LinkedHashMap<>();
        boxes.forEach(box -> devices.put(box, box.device()));
        return new Traffic(devices);
    }

    /** Starts an SV stream at the rate of a merging unit. */
    public void publishSamples(Box from) {
        NumberedStream stream =
                NumberedStream.samples(publishers.size(), from.devices().getFirst());
        publish("SV", from, stream, MergingUnit.FRAMES_PER_SECOND);
    }

    /** Starts a GOOSE stream from each device. */
    public void publishGoose(int framesPerSecond) {
        for (Box from : devices.keySet()) {
            NumberedStream stream =
                    NumberedStream.goose(publishers.size(), from.devices().getFirst());
            publish("GOOSE", from, stream, framesPerSecond);
        }
    }

    private void publish(String kind, Box from, NumberedStream stream, int framesPerSecond) {
        for (Box to : devices.keySet()) {
            if (!to.equals(from)) {
                Flow flow = new Flow(kind + " from " + from.name() + " to " + to.name(), stream);
                routes.add(new Route(from, to, flow));
                requireNonNull(inboxes.get(to)).add(flow);
            }
        }
        Tap port = requireNonNull(devices.get(from));
        publishers.add(new Ticker(kind + "-" + from.name(), framesPerSecond, () -> stream.sendNext(port)));
    }

    /** The first stream that was started between these two. */
    public Flow flow(Box from, Box to) {
        return routes.stream()
                .filter(route -> route.from.equals(from) && route.to.equals(to))
                .findFirst()
                .orElseThrow()
                .flow;
    }

    /**
     * Excuses losses to and from a box that is about to go down. Frames sent before this call are first given the time
     * to arrive, and are not excused.
     */
    public void down(Box box) {
        reach(0).forEach((route, number) -> {
            if (route.touches(box)) {
                route.flow.down(number);
            }
        });
    }

    /** Every frame sent from now on must arrive again. */
    public void up(Box box) {
        routes.stream().filter(route -> route.touches(box)).forEach(route -> route.flow.up());
    }

    /** Waits until each stream has got so many frames further, wherever no box is down. */
    public void advance(int frames) {
        reach(frames).forEach((route, number) -> {
            if (!route.flow.reached(number)) {
                throw new Problem("the " + route.flow.totals().name() + " has stopped");
            }
        });
    }

    private Map<Route, Long> reach(int ahead) {
        Map<Route, Long> marks = new LinkedHashMap<>();
        routes.forEach(route -> marks.put(route, route.flow.stream().sent() + ahead));
        Await.within(
                PATIENCE,
                () -> marks.entrySet().stream()
                        .allMatch(mark -> mark.getKey().flow.reached(mark.getValue())));
        return marks;
    }

    /** Stops the streams, lets their last frames arrive, and returns what went wrong with any. */
    public List<String> finish() {
        close();
        reach(0);
        routes.forEach(route -> route.flow.finish());
        long missed = devices.values().stream().mapToLong(Tap::missed).sum() - missedBefore;
        return Stream.concat(
                        missed == 0
                                ? Stream.empty()
                                : Stream.of("the bench itself missed " + missed
                                        + " frames, so this machine is too busy to judge losses"),
                        routes.stream()
                                .flatMap(route -> route.flow.incidents().stream())
                                .sorted())
                .toList();
    }

    public List<Flow.Totals> totals() {
        return routes.stream().map(route -> route.flow.totals()).toList();
    }

    @Override
    public void close() {
        publishers.forEach(Ticker::close);
    }
}
