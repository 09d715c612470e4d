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
final class Star {
    final List<Member> publishers = new ArrayList<>();
    final List<MacAddress> devices = new ArrayList<>();
    final Member subscriber;

    private final Queue<Runnable> inFlight = new ArrayDeque<>();
    private final long nowNanos;

    /** What the publishers seal goes to {@code bus}, and what the subscriber opens to {@code device}. */
    Star(int count, String algorithm, FrameSink bus, FrameSink device) {
        List<Member.Card> cards = IntStream.rangeClosed(0, count)
                .mapToObj(number -> Member.Card.of(number, new Endpoint("192.0.2.1", 1000 + number)))
                .toList();
        Member.Bus signed = Member.Bus.of(cards);
        subscriber = Member.join(cards.getFirst(), signed, algorithm, (_, _) -> Member.UNANSWERED, device, bus);
        for (Member.Card card : cards.subList(1, cards.size())) {
            publishers.add(Member.join(card, signed, algorithm, this::dial, device, bus));
            devices.add(card.binding().devices().getFirst());
        }
        // The clock stands still, so no handshake times out however slow the machine.
        nowNanos = System.nanoTime();
        for (Member publisher : publishers) {
            publisher.keying().tick(nowNanos);
            while (!inFlight.isEmpty()) {
                inFlight.remove().run();
            }
        }
    }

    private Link dial(Endpoint endpoint, Conversation caller) {
        if (!endpoint.equals(subscriber.control())) {
            return Member.UNANSWERED;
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
