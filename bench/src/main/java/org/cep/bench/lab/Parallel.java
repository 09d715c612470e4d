package org.cep.bench.lab;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Runs slow steps side by side, though not so many that a large lab's JVMs exhaust the memory. */
public final class Parallel {
    private Parallel() {}

    public static <T> void forEach(List<T> items, Consumer<T> step) {
        try (ExecutorService pool =
                Executors.newFixedThreadPool(Math.clamp(Runtime.getRuntime().availableProcessors(), 4, 16))) {
            try {
                items.stream()
                        .map(item -> pool.submit(() -> step.accept(item), item))
                        .toList()
                        .forEach(Await::result);
            } finally {
                pool.shutdownNow();
            }
        }
    }
}
