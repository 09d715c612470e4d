package org.cep.bench.speed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.cep.core.frame.FrameSink;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Endpoint;
import org.cep.core.wire.Link;

/** Publishers that have each granted their keys to one subscriber, by real handshakes over links in memory. */
final class KeyedPublishers {
    final List<InMemoryCep> publishers = new ArrayList<>();
    final List<MacAddress> devices = new ArrayList<>();
    final InMemoryCep subscriber;

    private final Queue<Runnable> inFlight = new ArrayDeque<>();
    private final long nowNanos;

    /** What the publishers seal goes to {@code bus}, and what the subscriber opens to {@code device}. */
    KeyedPublishers(int count, String algorithm, FrameSink bus, FrameSink device) {
        List<InMemoryCep.Card> cards = IntStream.rangeClosed(0, count)
                .mapToObj(number -> InMemoryCep.Card.of(number, new Endpoint("192.0.2.1", 1000 + number)))
                .toList();
        InMemoryCep.Bus signed = InMemoryCep.Bus.of(cards);
        subscriber =
                InMemoryCep.join(cards.getFirst(), signed, algorithm, (_, _) -> InMemoryCep.UNANSWERED, device, bus);
        for (InMemoryCep.Card card : cards.subList(1, cards.size())) {
            InMemoryCep.Bus pair = InMemoryCep.Bus.of(List.of(cards.getFirst(), card));
            publishers.add(InMemoryCep.join(card, pair, algorithm, this::dial, device, bus));
            devices.add(card.binding().devices().getFirst());
        }
        // The clock stands still, so no handshake times out however slow the machine.
        nowNanos = System.nanoTime();
        publishers.forEach(publisher -> publisher.keying().tick(nowNanos));
        while (!inFlight.isEmpty()) {
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
            subscriber.keying().tick(nowNanos);
        }
    }

    private Link dial(Endpoint endpoint, Conversation caller) {
        if (!endpoint.equals(subscriber.control())) {
            return InMemoryCep.UNANSWERED;
        }
        AtomicReference<Conversation> called = new AtomicReference<>();
        inFlight.add(() -> called.set(subscriber.keying().accept(linkTo(() -> caller), nowNanos)));
        return linkTo(() -> requireNonNull(called.get()));
    }

    private Link linkTo(Supplier<Conversation> hearer) {
        return new Link() {
            @Override
            public void send(byte[] message) {
                inFlight.add(() -> hearer.get().received(message, nowNanos));
            }

            @Override
            public void allow(int bytes) {}

            @Override
            public void trust() {}

            @Override
            public void close() {
                inFlight.add(() -> hearer.get().closed("closed by the other end", nowNanos));
            }
        };
    }
}
