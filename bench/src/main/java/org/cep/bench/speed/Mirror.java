package org.cep.bench.speed;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.cep.core.frame.Frame;

/** Answers a station's requests on a thread of its own, until it is closed, which closes the station too. */
public final class Mirror implements AutoCloseable {
    private final Station station;
    private final byte[] buffer = new byte[Frame.MAX_LENGTH];
    private final CompletableFuture<Void> work;
    private volatile boolean open = true;

    public Mirror(Station station) {
        this.station = station;
        work = CompletableFuture.runAsync(
                () -> {
                    Kernel.wakePunctually();
                    while (open) {
                        answerOne();
                    }
                },
                Thread.ofPlatform().name("mirror").daemon()::start);
    }

    /** Returns only by throwing the fault that stopped one of them. */
    public static void serve(List<Mirror> mirrors) {
        CompletableFuture.anyOf(mirrors.stream().map(mirror -> mirror.work).toArray(CompletableFuture[]::new))
                .join();
    }

    private void answerOne() {
        byte[] answer = station.echo.reflect(buffer, station.wire.receive(buffer));
        if (answer != null) {
            station.wire.send(answer, answer.length);
        }
    }

    @Override
    public void close() {
        open = false;
        station.wire.wake();
        work.join();
        station.close();
    }
}
