package org.cep.bench.speed;

import org.cep.appliance.port.Port;

/** One end of a round trip: raw frames or datagrams. Sending and receiving allocate nothing. */
interface Wire extends AutoCloseable {
    void send(byte[] bytes, int length);

    /** Returns the length of what came, or no more than 0 after a wake or a fraction of a second of silence. */
    int receive(byte[] bytes);

    /** Ends a {@link #receive} in another thread. */
    void wake();

    @Override
    void close();

    static Wire of(Port port) {
        return new Wire() {
            @Override
            public void send(byte[] bytes, int length) {
                port.send(bytes, length);
            }

            @Override
            public int receive(byte[] bytes) {
                return port.receive(bytes);
            }

            @Override
            public void wake() {
                port.wake();
            }

            @Override
            public void close() {
                port.close();
            }
        };
    }
}
