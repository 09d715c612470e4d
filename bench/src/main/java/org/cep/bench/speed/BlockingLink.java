package org.cep.bench.speed;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.Arrays;
import org.cep.bench.lab.Await;
import org.cep.core.control.Channel;
import org.cep.core.control.Message;
import org.cep.core.crypto.Hashes;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;

/** One end of a control connection, framed as the product's is, with none of its limits or deadlines. */
final class BlockingLink implements Link {
    /** The type of a message that has a {@link Channel}'s tag in front. */
    private static final int COUNTED = 4;

    private final Socket socket;
    private int sent;
    private boolean confirmed;

    BlockingLink(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Await.PATIENCE.toMillis());
    }

    int bytesSent() {
        return sent;
    }

    /** Whether a handshake's last message has passed, either way. */
    boolean isConfirmed() {
        return confirmed;
    }

    byte[] read() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] message = new byte[in.readInt()];
        in.readFully(message);
        note(message);
        return message;
    }

    @Override
    public void send(byte[] message) {
        byte[] framed = new WireWriter().blob(message).toArray();
        try {
            socket.getOutputStream().write(framed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sent += framed.length;
        note(message);
    }

    @Override
    public void allow(int bytes) {}

    @Override
    public void trust() {}

    @Override
    public void close() {
        throw new Problem("one end hung up");
    }

    private void note(byte[] message) {
        int start = message[0] == COUNTED ? 1 + Hashes.LENGTH : 0;
        confirmed |= Message.decode(Arrays.copyOfRange(message, start, message.length)) instanceof Message.Confirm;
    }
}
