package org.cep.host.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** JSON lines. The file is opened for each event, so it may be moved away at any time; a full one becomes NAME.1. */
record EventFile(Path path, long maxBytes) implements Destination {
    static final long MAX_BYTES = 16 << 20;

    @Override
    public void write(Event event, String time, long sequence, String json) throws IOException {
        if (Files.isRegularFile(path) && Files.size(path) + json.length() >= maxBytes) {
            Files.move(path, Path.of(path + ".1"), StandardCopyOption.ATOMIC_MOVE);
        }
        Files.writeString(path, json + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    @Override
    public String toString() {
        return "the file " + path;
    }
}
